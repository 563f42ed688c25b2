"""The routes that forms post to."""

from __future__ import annotations

from promoter.web.actions import act
from promoter.web.caller import Caller
from promoter.web.rendering import Page, page_route


def _tokens(caller: Caller, given: dict[str, str]) -> Page:
    fields = ("action", "name", "scope", "only") if given["method"] == "POST" else ()
    result = caller.call("token", "", {name: given.get(name) for name in fields})
    return "tokens.html", {**result, "projects": caller.projects()}


ROUTES = [
    page_route("/p/{project}/do/{action}", act, "POST"),
    page_route("/tokens", _tokens, "GET", "POST"),
]
