"""From entries to verdicts: criteria, scope, repeats, conflicts, rank and wording. Pure."""
