"""Finds the project of a local client that did not name one with --project."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from anyio import from_thread
from mcp import MCPError, types

from promoter import disk
from promoter.context import Context
from promoter.hosts.claude_code.project import is_home_or_top
from promoter.hosts.codex.mcp_metadata import workspaces_in
from promoter.mcp.server import InputRequired, Request
from promoter.refusal import Refusal

_PLUGIN_FOLDER = str(Path(__file__).resolve().parents[2])
_SECONDS_FOR_ROOTS = 10


def folder_of_client(context: Context, request: Request) -> str:
    """Where it started the server, unless that says nothing about the user's work."""
    here = context.directory
    if not (is_home_or_top(context, here) or disk.is_inside(here, _PLUGIN_FOLDER)):
        return here
    for folder in workspaces_in(dict(request.meta or {})) or _roots(request):
        if os.path.isabs(folder) and os.path.isdir(folder) and not is_home_or_top(context, folder):
            return folder
    if context.origin == "codex":
        raise Refusal(
            "Codex did not say which project this is",
            "It does so only in a git repository, and only in a tool call: for the resource, "
            "call the tool `prime`.",
        )
    raise Refusal(
        f"The server was started in {here}, and the client did not say which project this is",
        "Add `--project DIR` after `mcp` in the agent's settings for this server.",
    )


def _roots(request: Request) -> list[str]:
    """Asked at each call, since a client may open another project while the server runs."""
    capabilities = request.session.client_capabilities
    if capabilities is None or capabilities.roots is None:
        return []
    try:
        roots = _listed_roots(request).roots
    except (MCPError, ValueError):
        return []
    addresses = (urlsplit(str(root.uri)) for root in roots)
    return [url2pathname(one.path) for one in addresses if one.netloc in ("", "localhost")]


def _listed_roots(request: Request) -> types.ListRootsResult:
    question = types.ListRootsRequest()
    if request.session.can_send_request:
        ask = partial(request.session.send_request, question, types.ListRootsResult)
        return from_thread.run(ask, _SECONDS_FOR_ROOTS)
    # Since protocol 2026-07-28 a server sends no request, and the answer comes in a second call.
    answers = (request.params or {}).get("inputResponses")
    if answers is None:
        raise InputRequired({"roots": question})
    return types.ListRootsResult.model_validate(answers.get("roots"))
