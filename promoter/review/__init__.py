"""What needs attention, whether lessons worked, and search."""
