"""From entries to verdicts and lessons."""
