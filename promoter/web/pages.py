"""The owner's pages. Each shows what a verb gives."""

from __future__ import annotations

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from promoter.refusal import Refusal
from promoter.web.caller import Caller
from promoter.web.rendering import TEMPLATES, Page, page_route


def no_such_page(request: Request, error: HTTPException) -> Response:
    if request.state.caller.token:
        hint = "POST to /api/v1/VERB; /api/v1/openapi.json describes them."
        said = {"error": error.detail, "hint": hint, "code": "not_found"}
        return JSONResponse(said, error.status_code, error.headers)
    refusal = Refusal("There is no such page", "The first page lists your projects.")
    page = TEMPLATES.get_template("refusal.html").render(refusal=refusal)
    return HTMLResponse(page, error.status_code, error.headers)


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


ROUTES: list[BaseRoute] = [
    page_route("/", _projects),
    page_route("/p/{project}", _project),
    page_route("/p/{project}/lessons/{id}", _lesson),
    page_route("/p/{project}/search", _search),
    page_route("/p/{project}/names/{name:path}", _name),
    page_route("/p/{project}/log", _log),
    Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
]
