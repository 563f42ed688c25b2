"""Changes to lessons, entries and lines, gathered into a plan."""
