"""Notes and the lines that they put in targets, read and rendered. Pure."""
