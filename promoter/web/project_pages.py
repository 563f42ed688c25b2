"""A project's page, which opens each of its lists, and the pages that hold a list whole."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from promoter.refusal import Refusal
from promoter.verbs import door
from promoter.verbs.shared.followed_text import what_is_not_counted
from promoter.verbs.table import VERBS
from promoter.web.caller import Caller
from promoter.web.overview_pages import closed_project
from promoter.web.paging import paged
from promoter.web.rendering import Page
from promoter.web.verdicts import NOT_WORKING, verdict_of

Lists = Mapping[str, Sequence[Any]]


def project(caller: Caller, given: dict[str, str]) -> Page:
    key = given["project"]
    place = caller.place(key)
    if not place.folder:
        return closed_project(caller, place)
    status, inbox = caller.call("status", key, {}), _inbox(caller, key, with_postponed=False)
    work = caller.call("prime", key, {"all": True})
    found = [*status["findings"], *status["advice"]]
    return "project.html", {
        "status": status,
        "verdict": verdict_of(status, inbox),
        "secrets": [one for one in found if one["code"] == "secret"],
        "postponed": inbox["postponed"],
        "not_counted": what_is_not_counted(status["not_counted"]),
        "lists": {**_of_status(status), **_of_prime(work), "inbox": inbox["items"]},
    }


def whole_list(caller: Caller, given: dict[str, str]) -> Page:
    key, name = given["project"], given["list"]
    place = caller.place(key)
    if not place.folder:
        return closed_project(caller, place)
    status = None
    if name in ("inbox", "whole-inbox"):
        lists: Lists = {name: _inbox(caller, key, with_postponed=name != "inbox")["items"]}
    elif name in ("work", "facts"):
        lists = _of_prime(caller.call("prime", key, {"all": True}))
    else:
        status = caller.call("status", key, {"candidates": name in ("candidates", "incomplete")})
        lists = _of_status(status)
    if name not in lists:
        raise Refusal("There is no such list", "The project's page links to each.", "not_found")
    return "list.html", {"name": name, "part": paged(lists[name], given), "status": status}


def name_in_facts(caller: Caller, given: dict[str, str]) -> Page:
    name, facts = given["name"], caller.call("prime", given["project"], {"all": True})["facts"]
    sides = {
        side: [fact for fact in facts if fact[side].lower() == name.lower()]
        for side in ("subject", "object")
    }
    return "name.html", {"name": name, **sides}


def _inbox(caller: Caller, key: str, with_postponed: bool) -> Any:
    """As a dry run, so that the numbers of the last listing in a shell keep their meaning."""
    context = caller.context().as_dry_run()
    return door.call(context, VERBS["inbox"], {"all": with_postponed}, caller.place(key).folder)


def _of_status(status: Mapping[str, Any]) -> Lists:
    """Each finding and each counted rule is in one list, in its order. Secrets are apart."""
    found = [one for one in (*status["findings"], *status["advice"]) if one["code"] != "secret"]
    broken = [one for one in status["followed"] if one["standing"] == "often_broken"]
    plain = ("lessons", "candidates", "incomplete", "guards", "loaded", "retired", "archived")
    return {
        "not-working": [*broken, *(one for one in found if one["code"] in NOT_WORKING)],
        "findings": [one for one in found if one["code"] not in NOT_WORKING],
        "counted": [one for one in status["followed"] if one["standing"] != "often_broken"],
        "not-counted": status["not_counted"],
        **{name: status[name] for name in plain},
    }


def _of_prime(result: Mapping[str, Any]) -> Lists:
    return {name: result[name] for name in ("work", "facts")}
