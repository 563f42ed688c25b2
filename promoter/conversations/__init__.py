"""Past conversations, of any host: what the person typed, the tool calls, and what failed."""
