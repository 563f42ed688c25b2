"""The MCP front end. It needs the `server` extra, and Python 3.10 or later."""
