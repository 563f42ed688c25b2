"""The real Claude Code CLI in a scratch home, talking to a scripted API on loopback."""
