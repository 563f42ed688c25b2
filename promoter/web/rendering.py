"""Turns a template and its values into a page."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from promoter.refusal import Refusal
from promoter.text.inert import printable
from promoter.web.caller import Caller
from promoter.web.filters import FILTERS

Page = tuple[str, dict[str, Any]]

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    trim_blocks=True,
)
TEMPLATES.filters.update(FILTERS)


def page_route(path: str, make: Callable[[Caller, dict[str, str]], Page]) -> Route:
    """`make` gets the fields of the query and of the path."""

    def endpoint(request: Request) -> Response:
        try:
            page = make(request.state.caller, {**request.query_params, **request.path_params})
        except Refusal as refusal:
            status = 404 if refusal.code == "not_found" else 200
            return rendered(request, ("refusal.html", {"refusal": refusal}), status)
        return rendered(request, page)

    return Route(path, endpoint)


def rendered(request: Request, page: Page, status: int = 200) -> Response:
    caller, project = request.state.caller, request.path_params.get("project", "")
    folder = ""
    with suppress(Refusal):
        folder = caller.place(project).folder if project else ""
    template, values = page
    text = TEMPLATES.get_template(template).render(
        values,
        csrf=caller.csrf,
        folder=folder,
        path=request.url.path,
        here=f"/p/{project}" if folder else "",
        short=partial(_from_home, caller.context().home),
    )
    return HTMLResponse(printable(text).encode(errors="replace"), status)


def _from_home(home: str, path: str) -> str:
    return "~" + path[len(home) :] if path.startswith(home + os.sep) else path
