"""What needs attention, and search."""
