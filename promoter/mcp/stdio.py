"""Serves one local client over standard input and output."""

from __future__ import annotations

import re
from functools import partial

import anyio
from mcp.server.stdio import stdio_server

from promoter.context import Context
from promoter.hosts.process import this_process
from promoter.mcp.client_folder import folder_of_client
from promoter.mcp.server import Request, build_server
from promoter.verbs.table import Verb


def serve(project: str) -> None:
    server = build_server(partial(_local_caller, project))

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)


def _local_caller(project: str, request: Request, verb: Verb) -> tuple[Context, str]:
    context = this_process()
    context.caller, context.can_ask, context.origin = "client", False, _client_name(request)
    return context, project or folder_of_client(context, request)


def _client_name(request: Request) -> str:
    client = request.session.client_params
    name = client.client_info.name if client else ""
    return (
        "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:40].removesuffix("-mcp-client") or "mcp"
    )
