"""One project's files, read once and never changed."""
