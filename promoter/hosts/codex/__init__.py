"""How Codex behaves: its hook events, tools and limits."""
