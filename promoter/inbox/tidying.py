"""The changes that /tidy-memory proposed, for as long as their lines are as they were."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from promoter.editing.anchors import Anchor, anchor_from, found_again
from promoter.editing.line_change import LineChange, stretch_digest, subject_of
from promoter.editing.proposed_changes import Change, LessonChange
from promoter.inbox.conflicts import changed, conflict
from promoter.inbox.item import Action, Item, Side
from promoter.inbox.places import side_of
from promoter.store.offers import Offer
from promoter.text.inert import as_typed
from promoter.workspace.workspace import Workspace

# The heading, the label of `keep`, and what is said afterwards.
_WORDS = {
    "merge": ("Two lines say the same", "merge them", "Merged"),
    "retire": ("No longer needed", "remove it", "Removed"),
    "reword": ("Could be clearer", "use the new wording", "Reworded"),
    "move": ("Would fit better in a note", "move it", "Moved into a note"),
    "link": ("A note that nothing links to", "link it", "Linked"),
    "global": ("Would suit every project", "send it to every project", "Sent to every project"),
}


class _Stale(Exception):
    pass


def proposed(workspace: Workspace, only: str) -> Iterator[Item]:
    for offer in workspace.offers("tidy", only):
        try:
            item = (_conflict if offer.facts["do"] == "conflict" else _change)(workspace, offer)
        except _Stale:
            continue
        if not all(subject in workspace.holds for subject in item.declines):
            yield item


def _conflict(workspace: Workspace, offer: Offer) -> Item:
    ways = offer.facts["ways"]
    pair = [_anchor(workspace, ways[0][key]) for key in ("keeps", "changed")]
    first, second, *_ = (*(_changes(workspace, way) for way in ways), [])
    if (pair[1].file, pair[1].line) < (pair[0].file, pair[0].line):
        pair, first, second = pair[::-1], second, first
    item = conflict(workspace, offer.id, pair, [first, second])
    return item._replace(new_texts=tuple(change.text for change in (*first, *second)))


def _change(workspace: Workspace, offer: Offer) -> Item:
    (way,), reason = offer.facts["ways"], as_typed(offer.facts["reason"])
    wanted, evidence = _changes(workspace, way), [f"Why: {reason}"] if reason else []
    if way["changed"]:
        anchor = _anchor(workspace, way["changed"])
        side, subject = side_of(workspace, anchor), anchor.subject
    else:
        side, subject = _note(workspace, wanted[0])
    if way["keeps"]:
        evidence.append(
            f'The other line: "{side_of(workspace, _anchor(workspace, way["keeps"])).text}"'
        )
    heading, label, done = _WORDS[offer.facts["do"]]
    actions = {"keep": Action(label, partial(changed, workspace, wanted, f'{done}: "{side.text}"'))}
    return Item(
        offer.id,
        "tidy",
        heading,
        side.text,
        evidence,
        actions,
        side.place,
        shows_diff=True,
        declines=(subject,),
        drop_label="leave it",
        new_texts=tuple(change.text for change in wanted),
    )


def _note(workspace: Workspace, change: Change) -> tuple[Side, str]:
    assert isinstance(change, LineChange)
    link = os.path.relpath(change.file, workspace.project.memory_dir).replace(os.sep, "/")
    is_linked = f"({link})" in workspace.files.text(workspace.project.memory_md)
    if not os.path.isfile(change.file) or (change.do == "link" and is_linked):
        raise _Stale
    return Side(as_typed(change.text), link), subject_of(change.file)


def _anchor(workspace: Workspace, record: Any) -> Anchor:
    if not (anchor := found_again(workspace, anchor_from(record))):
        raise _Stale
    return anchor


def _changes(workspace: Workspace, way: dict[str, Any]) -> list[Change]:
    return [
        LessonChange(**record["lesson"]) if "lesson" in record else _moved(workspace, record)
        for record in way["changes"]
    ]


def _moved(workspace: Workspace, record: dict[str, Any]) -> LineChange:
    change = LineChange(**record["lines"])
    if change.line:
        shift = _anchor(workspace, record["start"]).line - change.line
        change = change._replace(line=change.line + shift, last=change.last and change.last + shift)
        if stretch_digest(workspace.files, change) != record["stretch"]:
            raise _Stale
    return change
