"""Puts the pages, the HTTP API and MCP behind the gate, and serves them."""

from __future__ import annotations

import os
import socket
from collections.abc import Sequence
from typing import Any

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.routing import BaseRoute, Route

from promoter import disk
from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.mcp.server import Request, build_server
from promoter.refusal import Refusal
from promoter.store import identity
from promoter.store.sync_state import SyncState
from promoter.verbs import door
from promoter.verbs.table import VERBS, Verb
from promoter.web import forms, http_api, pages
from promoter.web.gate import Gate
from promoter.workspace.projects import known_projects


def serve(context: Context, directory: str, host: str, port: int, names: Sequence[str]) -> None:
    first = _introduce_projects(Project(context, directory))
    manager = StreamableHTTPSessionManager(
        build_server(_mcp_caller), json_response=True, stateless=True
    )
    routes: list[BaseRoute] = [Route("/mcp", StreamableHTTPASGIApp(manager)), *http_api.ROUTES]
    routes += [*forms.ROUTES, *pages.ROUTES]
    handlers: dict[Any, Any] = dict.fromkeys((404, 405), pages.no_such_page)
    app = Starlette(routes=routes, exception_handlers=handlers, lifespan=lambda app: manager.run())
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    gate = Gate(app, context, first, [name, *names])
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on {name}:{port}: {error}", "Try another --port.") from error
    # Without this, an answer in two packets waits for the client's delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link = f"http://{name}:{listener.getsockname()[1]}/sign-in?key={gate.key}"
    print(f"Open this link, which signs you in. Ctrl-C stops the server.\n{link}", flush=True)
    # An access log would hold the link's key.
    options = uvicorn.Config(
        gate, log_level="warning", access_log=False, server_header=False, ws="none"
    )
    uvicorn.Server(options).run([listener])


def _introduce_projects(current: Project) -> str:
    """Gives every project an id, since a request names no path. Returns that of this one."""
    context = current.context
    if SyncState(context.state_dir).elsewhere:
        try:
            door.call(context, VERBS["sync"], {"everything": True, "background": True})
        except Refusal as refusal:
            print(f"Projects that are not checked out here are missing: {refusal.message}")
    for known in known_projects(current):
        if disk.names(known.memory_dir) and known.opened(context):
            identity.register(context, known.root)
    if os.path.exists(os.path.join(current.tree, ".git")) or disk.names(current.memory_dir):
        return identity.register(context, current.root)
    return ""


def _mcp_caller(request: Request, verb: Verb) -> tuple[Context, str]:
    http = request.request
    assert http
    caller = http.state.caller
    return caller.context(), caller.folder_for(http.query_params.get("project", ""))
