"""Search, in one project or in all, and the log. Both keep their form on a refusal."""

from __future__ import annotations

from typing import Any

from promoter.refusal import Refusal
from promoter.web.caller import Caller
from promoter.web.paging import paged
from promoter.web.rendering import Page


def search(caller: Caller, given: dict[str, str]) -> Page:
    key, query = given.get("project", ""), given.get("q", "").strip()
    places = [caller.place(key)] if key else caller.places()
    if not query:
        return "search.html", {"query": query}
    try:
        found = caller.call("search", places[0].key, {"query": query, "all": not key})
    except Refusal as refusal:
        return "search.html", {"query": query, "refusal": refusal}
    return "search.html", {
        "query": query,
        "part": paged(_by_rule(found["results"]), given),
        "facts": {(places[0].memory_dir, fact["id"]): fact for fact in found["facts"]},
        "by_memory": {place.memory_dir: place for place in places},
    }


def log(caller: Caller, given: dict[str, str]) -> Page:
    key, day = caller.place(given["project"]).key, given.get("at", "")
    try:
        result = caller.call("log", key, {"at": day})
    except Refusal as refusal:
        return "log.html", {"refusal": refusal}
    rows = result["lessons" if day else "events"]
    return "log.html", {"date": result.get("date"), "part": paged(rows, given)}


def _by_rule(results: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    """A lesson and its entries are one row, where the first of them ranks. The lesson leads it."""
    rows: dict[object, list[dict[str, Any]]] = {}
    for number, one in enumerate(results):
        row = rows.setdefault((one["memory_dir"], one["show"]) if one["show"] else number, [])
        row.insert(0 if one["kind"] == "lesson" else len(row), one)
    return list(rows.values())
