"""The page of one lesson or line of the user's, and that of one entry."""

from __future__ import annotations

from typing import Any

from promoter.refusal import Refusal
from promoter.web.caller import Caller
from promoter.web.paging import paged
from promoter.web.rendering import Page
from promoter.web.verdicts import NOT_WORKING


def rule(caller: Caller, given: dict[str, str]) -> Page:
    key = given["project"]
    shown = caller.call("show", key, {"id": given["id"]})
    is_lesson = "rules" not in shown
    if not (is_lesson or shown["is_certain"]):
        return "rules.html", {"words": given["id"], "part": paged(shown["rules"], given)}
    name = shown["id"] if is_lesson else shown["rules"][0]["id"]
    status = caller.call("status", key, {})
    keeps_it_out = is_lesson and not (shown["loaded"] or shown["retired"])
    findings = [
        one
        for one in (*status["findings"], *status["advice"])
        if one["show"] == name or (keeps_it_out and one["code"] == "memory_off")
    ]
    events = caller.call("log", key, {"id": name} if is_lesson else {})["events"]
    events = events if is_lesson else [one for one in events if one["show"] == name]
    return "lesson.html", {
        "rule": shown,
        "id": name,
        "is_lesson": is_lesson,
        "status": status,
        "findings": findings,
        "relapses": [one["code"] for one in findings if one["code"] in NOT_WORKING],
        "part": paged(events, given),
    }


def entry(caller: Caller, given: dict[str, str]) -> Page:
    """`q` is the search that found it."""
    key, handle = given["project"], given["handle"]
    results = caller.call("search", key, {"query": given.get("q") or handle})["results"]
    if not (found := _with_handle(results, handle)):
        raise Refusal("That entry is gone, or was edited", "Search for it again.", "not_found")
    status = caller.call("status", key, {"candidates": True})
    return "entry.html", {
        "found": found,
        "query": given.get("q", ""),
        "candidate": _with_handle(status["candidates"], handle),
        "work": _with_handle(caller.call("prime", key, {"all": True})["work"], handle),
        "part": paged(caller.call("log", key, {"id": handle})["events"], given),
    }


def _with_handle(rows: list[dict[str, Any]], handle: str) -> dict[str, Any] | None:
    return next((one for one in rows if one.get("handle") == handle), None)
