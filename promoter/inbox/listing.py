"""Gathers the items, most useful first, and remembers the numbers that a listing gave them."""

from __future__ import annotations

import importlib
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from promoter import clock
from promoter.hosts.claude_code.project import Project
from promoter.inbox.item import Item
from promoter.refusal import Refusal
from promoter.store import offers, tickets
from promoter.text.document import digest
from promoter.workspace.workspace import Workspace

POSTPONED_DAYS = 7
State = Literal["waiting", "postponed", "decided"]
# The letters that its ids start with, and where a source is. A key loads only the one it needs.
_SOURCES = (
    ("r", "rules", "heard"),
    ("f", "rules", "fixes"),
    ("ct", "tidying", "proposed"),
    ("c", "conflicts", "found_by_code"),
    ("s", "arrivals", "from_sync"),
    ("g", "guards", "proposed"),
    ("g", "guards", "not_accepted"),
    ("g", "guards", "matching_too_few_spellings"),
    ("g", "team_guards", "suggested_by_the_team"),
    ("b", "often_broken", "offered_a_guard"),
    ("w", "widening", "suggested"),
    ("p", "widening", "learned_elsewhere_too"),
    ("e", "widening", "said_elsewhere_too"),
    ("x", "repairs", "repairs"),
    ("n", "noticing", "question"),
)
_ORDER = (
    "rule", "fix", "conflict", "arrival", "guard", "global", "team", "tidy", "repair", "setting",
)  # fmt: skip


def waiting(workspace: Workspace) -> list[Item]:
    return [item for item in every_item(workspace) if state_of(workspace, item) == "waiting"]


def counts_for_status(workspace: Workspace) -> dict[str, int]:
    """By kind. `status` lists the repairs itself, and reads other projects only with `--all`."""
    items = every_item(
        workspace, without=("repairs", "learned_elsewhere_too", "said_elsewhere_too")
    )
    return dict(Counter(item.kind for item in items if state_of(workspace, item) == "waiting"))


def every_item(workspace: Workspace, without: tuple[str, ...] = ()) -> list[Item]:
    by_id: dict[str, Item] = {}
    for item in _gathered(workspace, "", without):
        by_id.setdefault(item.id, item)
    for item in [item for item in by_id.values() if item.stands_for]:
        if state_of(workspace, item) != "decided":
            by_id.pop(item.stands_for, None)
    return sorted(by_id.values(), key=lambda item: _ORDER.index(item.kind))


def find(workspace: Workspace, item_id: str) -> Item | None:
    return next((item for item in _gathered(workspace, item_id) if item.id == item_id), None)


def state_of(workspace: Workspace, item: Item) -> State:
    decided = workspace.holds.get(offers.decided(item.id))
    if decided and decided.status == item.evidence_digest:
        return "decided"
    postponed = workspace.holds.get(offers.postponed(item.id))
    if postponed and clock.days_between(postponed.status, workspace.today) < POSTPONED_DAYS:
        return "postponed"
    return "waiting"


def remember_numbers(project: Project, items: list[Item]) -> None:
    if items or tickets.load(project.context, _listing(project), "listing"):
        shown = [[item.id, item.evidence_digest] for item in items]
        tickets.save(project, _listing(project), "listing", {"items": shown})


def numbered(project: Project, number: int) -> tuple[str, str]:
    """The id of that item in the last listing, and its evidence then."""
    shown = (tickets.load(project.context, _listing(project), "listing") or {}).get("items", [])
    if not 0 < number <= len(shown):
        hint = "`promote-memory inbox` shows the list with its numbers."
        raise Refusal(f"The last list had no number {number}", hint, "not_found")
    item_id, evidence = shown[number - 1]
    return item_id, evidence


def _listing(project: Project) -> str:
    return digest("listing", project.root, length=12)


def _gathered(workspace: Workspace, only: str, without: tuple[str, ...] = ()) -> Iterator[Item]:
    for letters, module, function in _SOURCES:
        if only[:1] in letters and function not in without:
            source = getattr(importlib.import_module(f"promoter.inbox.{module}"), function)
            yield from source(workspace, only)
