"""How Claude Code behaves: its directories, settings, transcripts and what it loads."""
