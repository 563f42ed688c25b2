"""What Codex adds to each call of an MCP tool."""

from __future__ import annotations

from collections.abc import Mapping


def workspaces_in(metadata: Mapping[str, object]) -> list[str]:
    """Codex starts a plugin's server in the plugin's folder, and names the project in each call."""
    turn = metadata.get("x-codex-turn-metadata")
    roots = turn.get("workspaces") if isinstance(turn, dict) else None
    return [one for one in roots if isinstance(one, str)] if isinstance(roots, (dict, list)) else []
