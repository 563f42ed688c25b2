"""Journals: bytes to entries with positions, and an entry to its marking edit. Pure."""
