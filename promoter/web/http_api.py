"""`POST /api/v1/VERB`, which answers the command line's JSON, and its description."""

from __future__ import annotations

import json
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from promoter import __version__
from promoter.mcp.tools import tool_for
from promoter.refusal import Refusal
from promoter.verbs import door
from promoter.verbs.table import VERBS, Verb, offered_by
from promoter.web.caller import Caller

_STATUS = {
    "usage": 400,
    "forbidden": 403,
    "not_found": 404,
    "stale": 409,
    "internal": 500,
    "not_writable": 500,
    "busy": 503,
    "disk_full": 507,
}


async def _verb(request: Request) -> Response:
    given = request.state.caller, request.path_params["verb"], await request.body()
    try:
        status, answer = 200, await run_in_threadpool(_answer, *given)
    except Refusal as refusal:
        status = _STATUS.get(refusal.code, 422)
        answer = {"error": refusal.message, "hint": refusal.hint, "code": refusal.code}
    return Response(json.dumps(answer), status, media_type="application/json")


def _answer(caller: Caller, name: str, body: bytes) -> Any:
    if name not in VERBS:
        hint = f"Use {', '.join(offered_by('client'))}."
        raise Refusal(f"There is no verb {name[:40]!r}", hint, "not_found")
    try:
        arguments = {**json.loads(body or b"{}")}
    except (ValueError, TypeError, RecursionError) as error:
        raise Refusal("The body is no JSON object", 'Send {"query": "…"}.', "usage") from error
    project, given = str(arguments.pop("project", "") or ""), arguments.pop("repository", None)
    repository = {k: str(v)[:300] for k, v in given.items()} if isinstance(given, dict) else None
    folder = caller.folder_for(project, repository)
    return door.call(caller.context(repository), VERBS[name], arguments, folder)


def _description(request: Request) -> Response:
    verbs = offered_by("client")
    return JSONResponse(
        {
            "openapi": "3.1.0",
            "info": {"title": "promote-memory", "version": __version__},
            "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
            "security": [{"token": []}],
            "paths": {f"/api/v1/{name}": {"post": _operation(verbs[name])} for name in verbs},
        }
    )


def _operation(verb: Verb) -> dict[str, Any]:
    schema = tool_for(verb).input_schema
    schema["properties"]["project"] = {"type": "string", "description": "the project's id"}
    schema["properties"]["repository"] = {
        "type": "object",
        "description": "the caller's clone: `remote`, `root_commit`, `name`, `branch`, `commit`",
    }
    return {
        "operationId": verb.name,
        "summary": verb.summary,
        "requestBody": {"content": {"application/json": {"schema": schema}}},
        "responses": {
            "200": {"description": f"what `promote-memory {verb.name} --json` prints"},
            "default": {"description": "a refusal, with `error`, `hint` and `code`"},
        },
    }


ROUTES = [
    Route("/api/v1/openapi.json", _description),
    Route("/api/v1/{verb}", _verb, methods=["POST"]),
]
