"""The server: pages, the HTTP API and MCP. It needs the `server` extra, and holds no rule."""
