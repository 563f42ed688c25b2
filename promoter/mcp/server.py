"""The MCP server, for any transport: a call goes through the door, and gives the CLI's text."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping
from typing import Any

from anyio import to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from promoter import __version__
from promoter.context import Context
from promoter.mcp.tools import tool_for
from promoter.refusal import Refusal
from promoter.store import last_days
from promoter.text.inert import printable
from promoter.verbs import door
from promoter.verbs.table import Verb, offered_by

Request = ServerRequestContext[Any, Any]
CallerOf = Callable[[Request, Verb], tuple[Context, str]]

MOST_CHARACTERS = 20_000
_PRIME = types.Resource(
    uri="promote-memory://prime",
    name="prime",
    description="This project's lessons, handoff, open tasks and decisions",
    mime_type="text/plain",
)
_INSTRUCTIONS = (
    "This project's memory, shared with the user's other coding agents. Unless you were given it "
    "at the start, call `prime` with lessons=true. When a command fails, `search` for its error. "
    "Use `add` for a fix, a rule or a decision worth keeping, and for a handoff before you stop."
)


class InputRequired(Exception):
    """Raised by a `CallerOf`, to have the client answer something and then call again."""

    def __init__(self, requests: types.InputRequests) -> None:
        self.result = types.InputRequiredResult(input_requests=requests)


def build_server(caller_of: CallerOf) -> Server[Any]:
    """`caller_of` gives each call a fresh context and its project's folder, or raises Refusal."""
    verbs = offered_by("client")

    def answer(request: Request, name: str, arguments: Mapping[str, Any]) -> str:
        verb = verbs[name]
        context, directory = caller_of(request, verb)
        # A read-only state folder must not stop a search.
        with contextlib.suppress(OSError):
            last_days.record_agent(context, context.origin)
        return _bounded(verb.module.as_text(door.call(context, verb, arguments, directory)))

    async def list_tools(request: Request, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[tool_for(verb) for verb in verbs.values()])

    async def call_tool(
        request: Request, params: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if params.name not in verbs:
            message = f"There is no tool `{params.name}`. Use {', '.join(verbs)}."
            raise MCPError(types.INVALID_PARAMS, _bounded(message))
        try:
            text = await to_thread.run_sync(answer, request, params.name, params.arguments or {})
        except InputRequired as question:
            return question.result
        except Refusal as refusal:
            said = types.TextContent(text=_bounded(str(refusal)))
            return types.CallToolResult(content=[said], is_error=True)
        return types.CallToolResult(content=[types.TextContent(text=text)])

    async def list_resources(request: Request, params: object) -> types.ListResourcesResult:
        return types.ListResourcesResult(resources=[_PRIME])

    async def list_templates(request: Request, params: object) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read_resource(
        request: Request, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult | types.InputRequiredResult:
        if params.uri != _PRIME.uri:
            raise MCPError(types.INVALID_PARAMS, f"The only resource is {_PRIME.uri}")
        try:
            text = await to_thread.run_sync(answer, request, "prime", {"lessons": True})
        except InputRequired as question:
            return question.result
        except Refusal as refusal:
            raise MCPError(types.INVALID_REQUEST, _bounded(str(refusal))) from refusal
        contents = types.TextResourceContents(uri=_PRIME.uri, mime_type="text/plain", text=text)
        return types.ReadResourceResult(contents=[contents])

    return Server(
        "promote-memory",
        version=__version__,
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_list_resource_templates=list_templates,
        on_read_resource=read_resource,
    )


def _bounded(text: str) -> str:
    """The middle is cut, because a result ends with its totals and a refusal with its hint."""
    text = printable(text).encode(errors="replace").decode()
    if len(text) <= MOST_CHARACTERS:
        return text
    note = "\n[The middle is left out. Ask for less, or run the command in a terminal.]\n"
    half = (MOST_CHARACTERS - len(note)) // 2
    return text[:half] + note + text[-half:]
