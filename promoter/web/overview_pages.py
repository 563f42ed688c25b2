"""The first page, and that of a project which cannot be opened. Both draw `status --all`."""

from __future__ import annotations

from typing import Any

from promoter.refusal import Refusal
from promoter.web.caller import Caller
from promoter.web.paging import paged
from promoter.web.projects import Place
from promoter.web.rendering import Page


def overview(caller: Caller, given: dict[str, str]) -> Page:
    places = caller.places()
    try:
        status = _of_all(caller, places)
    except Refusal as refusal:
        return "projects.html", {"refusal": refusal, "places": places}
    return "projects.html", {
        "projects": status["projects"],
        "part": paged(status["projects"], given),
        "proposals": status["proposals"],
        "by_memory": {place.memory_dir: place for place in places},
        "by_name": {place.name: place for place in places if place.folder},
    }


def closed_project(caller: Caller, place: Place) -> Page:
    rows = _of_all(caller, caller.places())["projects"]
    row = next(one for one in rows if one["memory_dir"] == place.memory_dir)
    return "closed.html", {"row": row, "place": place}


def _of_all(caller: Caller, places: list[Place]) -> Any:
    return caller.call("status", places[0].key, {"all": True})
