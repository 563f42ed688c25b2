"""The owner's pages. Each shows what a verb gives."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from promoter.refusal import Refusal
from promoter.text.inert import as_typed, printable
from promoter.web.actions import act
from promoter.web.caller import Caller

Page = tuple[str, dict[str, Any]]

_HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HERE / "templates"), autoescape=True, trim_blocks=True
)
_TEMPLATES.filters.update(
    segment=lambda text: quote(text, safe=""), name=lambda path: Path(path).name, typed=as_typed
)


def no_such_page(request: Request, error: HTTPException) -> Response:
    if request.state.caller.token:
        hint = "POST to /api/v1/VERB; /api/v1/openapi.json describes them."
        said = {"error": error.detail, "hint": hint, "code": "not_found"}
        return JSONResponse(said, error.status_code, error.headers)
    refusal = Refusal("There is no such page", "The first page lists your projects.")
    page = _TEMPLATES.get_template("refusal.html").render(refusal=refusal)
    return HTMLResponse(page, error.status_code, error.headers)


def _route(path: str, make: Callable[..., Page], *methods: str) -> Route:
    def endpoint(request: Request) -> Response:
        caller, status = request.state.caller, 200
        project = request.path_params.get("project", "")
        given = request.state.form if request.method == "POST" else request.query_params
        try:
            template, values = make(
                caller, {**given, **request.path_params, "method": request.method}
            )
        except Refusal as refusal:
            template, values = "refusal.html", {"refusal": refusal}
            status = 404 if refusal.code == "not_found" else 200
        folder = caller.projects().get(project, "")
        page = _TEMPLATES.get_template(template).render(
            values,
            csrf=caller.csrf,
            folder=folder,
            here=f"/p/{project}" if folder else "",
            short=partial(_from_home, caller.context().home),
        )
        return HTMLResponse(printable(page).encode(errors="replace"), status)

    return Route(path, endpoint, methods=list(methods or ["GET"]))


def _from_home(home: str, path: str) -> str:
    return "~" + path[len(home) :] if path.startswith(home + os.sep) else path


def _projects(caller: Caller, given: dict[str, str]) -> Page:
    rows = []
    for project, folder in sorted(caller.projects().items(), key=lambda pair: pair[1]):
        try:
            rows.append((project, folder, caller.call("status", project, {}), ""))
        except Refusal as refusal:
            rows.append((project, folder, None, refusal.message))
    return "projects.html", {"rows": rows}


def _project(caller: Caller, given: dict[str, str]) -> Page:
    status = caller.call("status", given["project"], {})
    work = caller.call("prime", given["project"], {"all": True})
    blocks = (block.split("\n", 1) for block in work["text"].split("\n\n## ")[1:])
    items = {name: text[2:].split("\n- ") for name, text in blocks if name != "Facts"}
    return "project.html", {"status": status, "open_work": items, "facts": work["facts"]}


def _lesson(caller: Caller, given: dict[str, str]) -> Page:
    lesson, log = (caller.call(v, given["project"], {"id": given["id"]}) for v in ("show", "log"))
    return "lesson.html", {"lesson": lesson, "events": log["events"]}


def _search(caller: Caller, given: dict[str, str]) -> Page:
    query = given.get("q", "").strip()
    has_words = any(map(str.isalnum, query))
    found = caller.call("search", given["project"], {"query": query}) if has_words else {}
    return "search.html", {**found, "query": query}


def _name(caller: Caller, given: dict[str, str]) -> Page:
    name, facts = given["name"], caller.call("prime", given["project"], {"all": True})["facts"]
    sides = {
        side: [fact for fact in facts if fact[side].lower() == name.lower()]
        for side in ("subject", "object")
    }
    return "name.html", {"name": name, **sides}


def _log(caller: Caller, given: dict[str, str]) -> Page:
    return "log.html", caller.call("log", given["project"], {"at": given.get("at", "")})


def _tokens(caller: Caller, given: dict[str, str]) -> Page:
    fields = ("action", "name", "scope", "only") if given["method"] == "POST" else ()
    result = caller.call("token", "", {name: given.get(name) for name in fields})
    return "tokens.html", {**result, "projects": caller.projects()}


ROUTES: list[BaseRoute] = [
    _route("/", _projects),
    _route("/p/{project}", _project),
    _route("/p/{project}/lessons/{id}", _lesson),
    _route("/p/{project}/search", _search),
    _route("/p/{project}/names/{name:path}", _name),
    _route("/p/{project}/log", _log),
    _route("/p/{project}/do/{action}", act, "POST"),
    _route("/tokens", _tokens, "GET", "POST"),
    Mount("/static", StaticFiles(directory=_HERE / "static")),
]
