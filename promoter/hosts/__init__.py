"""One folder for each coding agent: its directories, limits, transcripts and events."""
