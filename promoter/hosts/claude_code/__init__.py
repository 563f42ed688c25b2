"""How Claude Code behaves. Its directories are where every agent's memory is kept."""
