"""The owner's pages. Each draws what verbs give, in their order."""

from __future__ import annotations

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles

from promoter.refusal import Refusal
from promoter.web import overview_pages, project_pages, rule_pages, search_pages
from promoter.web.rendering import TEMPLATES, page_route


def no_such_page(request: Request, error: HTTPException) -> Response:
    if request.state.caller.token:
        hint = "POST to /api/v1/VERB; /api/v1/openapi.json describes them."
        said = {"error": error.detail, "hint": hint, "code": "not_found"}
        return JSONResponse(said, error.status_code, error.headers)
    refusal = Refusal("There is no such page", "The first page lists your projects.")
    page = TEMPLATES.get_template("refusal.html").render(refusal=refusal)
    return HTMLResponse(page, error.status_code, error.headers)


ROUTES: list[BaseRoute] = [
    page_route("/", overview_pages.overview),
    page_route("/search", search_pages.search),
    page_route("/p/{project}", project_pages.project),
    page_route("/p/{project}/all/{list}", project_pages.whole_list),
    page_route("/p/{project}/lessons/{id:path}", rule_pages.rule),
    page_route("/p/{project}/entries/{handle}", rule_pages.entry),
    page_route("/p/{project}/search", search_pages.search),
    page_route("/p/{project}/names/{name:path}", project_pages.name_in_facts),
    page_route("/p/{project}/log", search_pages.log),
    Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
]
