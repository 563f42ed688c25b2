"""Lessons that code finds to contradict another rule."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from promoter.editing import proposed_changes
from promoter.editing.anchors import Anchor, anchor_of_rule
from promoter.editing.changeset import Changeset
from promoter.editing.line_change import LineChange
from promoter.editing.proposed_changes import Change, LessonChange
from promoter.inbox.item import Action, Item
from promoter.inbox.places import side_of
from promoter.store.offers import item_id
from promoter.store.plan import Plan
from promoter.workspace.rules_in_force import conflict_with, rules_that_may_load
from promoter.workspace.workspace import Workspace

SIDES = ("first", "second")


def found_by_code(workspace: Workspace, only: str) -> Iterator[Item]:
    rules = rules_that_may_load(workspace.lines) if workspace.live_lessons else []
    ours, theirs = ([r for r in rules if bool(r.lesson) is side] for side in (True, False))
    for position, rule in enumerate(ours):
        if not (clash := conflict_with(rule, [*ours[:position], *theirs])):
            continue
        pair = [anchor_of_rule(workspace, one) for one in (rule, clash[0])]
        name = item_id("c", *sorted(anchor.subject for anchor in pair))
        if only in ("", name):
            removals = (removal_of(workspace, one, "it contradicts a rule") for one in pair[::-1])
            yield conflict(workspace, name, pair, [[one] if one else [] for one in removals])


def conflict(workspace: Workspace, name: str, pair: list[Anchor], ways: list[list[Change]]) -> Item:
    """`ways` has, for each side, the changes by which it holds; none if the other must stay."""
    sides = tuple(side_of(workspace, anchor) for anchor in pair)
    actions = {
        action: Action(
            f"the {action} holds", partial(changed, workspace, way, f'This holds: "{side.text}"')
        )
        for action, way, side in zip(SIDES, ways, sides)
        if way
    }
    return Item(
        name,
        "conflict",
        "Two rules contradict each other",
        " / ".join(side.text for side in sides),
        [],
        actions,
        sides=sides,
        shows_diff=True,
        declines=tuple(anchor.subject for anchor in pair),
        drop_label="leave both",
    )


def removal_of(workspace: Workspace, anchor: Anchor, reason: str) -> Change | None:
    """None for a line of an administrator's."""
    if anchor.lesson:
        return LessonChange("retire", anchor.lesson, reason)
    managed = (one.file for one in workspace.loaded.files if one.scope == "managed")
    return None if anchor.file in managed else LineChange("remove", anchor.file, anchor.line)


def changed(workspace: Workspace, wanted: list[Change], said: str, wording: str = "") -> Plan:
    changes = Changeset(workspace)
    changes.messages.append(said)
    proposed_changes.make(changes, wanted)
    return changes.plan("inbox")
