"""Serves one local client over standard input and output."""

from __future__ import annotations

import os
import re
from functools import partial
from pathlib import Path

import anyio
from mcp.server.stdio import stdio_server

from promoter.context import Context
from promoter.hosts.process import this_process
from promoter.mcp.server import Request, build_server
from promoter.refusal import Refusal
from promoter.verbs.table import Verb

_PLUGIN_FOLDER = str(Path(__file__).resolve().parents[2])


def serve(project: str) -> None:
    server = build_server(partial(_local_caller, project))

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)


def _local_caller(project: str, request: Request, verb: Verb) -> tuple[Context, str]:
    context = this_process()
    context.caller, context.can_ask, context.origin = "client", False, _client_name(request)
    if project or context.origin != "codex" or context.directory != _PLUGIN_FOLDER:
        return context, project
    if not (directory := _codex_workspace(request)):
        raise Refusal(
            "Codex did not say which project this is",
            "It does so only in a git repository, and only in a tool call: for the resource, "
            "call the tool `prime`.",
        )
    return context, directory


def _client_name(request: Request) -> str:
    client = request.session.client_params
    name = client.client_info.name if client else ""
    return (
        "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:40].removesuffix("-mcp-client") or "mcp"
    )


def _codex_workspace(request: Request) -> str:
    """Codex starts a plugin's server in the plugin's folder, and names the project in each call."""
    turn = dict(request.meta or {}).get("x-codex-turn-metadata")
    roots = turn.get("workspaces") if isinstance(turn, dict) else None
    if not isinstance(roots, (dict, list)):
        return ""
    return next((root for root in roots if isinstance(root, str) and os.path.isabs(root)), "")
