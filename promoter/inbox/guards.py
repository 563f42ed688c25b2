"""Guards that the model proposed, and guards in notes that were never accepted here."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from functools import partial

from promoter.editing.anchors import anchor_from, found_again
from promoter.editing.guarding import guard_started, lesson_to_guard
from promoter.inbox.item import Action, Item
from promoter.lessons.guard import Guard, as_flags, digest_of
from promoter.lessons.lesson import GLOBAL, Lesson
from promoter.review.guard_replay import replay, replay_text
from promoter.store.offers import item_id
from promoter.store.plan import Plan
from promoter.store.sync_state import SyncState
from promoter.text.inert import as_typed
from promoter.workspace import guards
from promoter.workspace.workspace import Workspace


def proposed(workspace: Workspace, only: str) -> Iterator[Item]:
    for offer in workspace.offers("guard", only):
        if anchor := found_again(workspace, anchor_from(offer.facts["rule"])):
            lesson = lesson_to_guard(workspace, anchor.lesson or f"{anchor.file}:{anchor.line}")
            if not lesson.guard:
                guard, tried = offer.facts["guard"], offer.facts["replay"]
                yield _item(
                    workspace, offer.id, "Still broken, though it loads", lesson, guard, tried
                )


def not_accepted(workspace: Workspace, only: str) -> Iterator[Item]:
    running, from_sync = guards.running(workspace), SyncState(workspace.project.state_dir).guards
    for lesson in guards.guarded(workspace):
        guard = lesson.guard or {}
        name = item_id("g", lesson.id, digest_of(guard))
        is_elsewhere = lesson in running or from_sync.get(lesson.id) == digest_of(guard)
        if only in ("", name) and not is_elsewhere:
            yield _item(workspace, name, "A guard that you have not accepted", lesson, guard, "")


def _item(
    workspace: Workspace, name: str, heading: str, lesson: Lesson, guard: Guard, tried: str
) -> Item:
    effect = "ask you about" if guard.get("ask") else "deny"
    evidence = [f"It would {effect}: {shlex.join(as_flags(guard))}", *tried.splitlines()]
    plan = partial(_started, workspace, lesson, guard, tried)
    actions = {"keep": Action("start the guard", plan)}
    return Item(
        name, "guard", heading, as_typed(lesson.text), evidence, actions, drop_label="no guard"
    )


def _started(workspace: Workspace, lesson: Lesson, guard: Guard, tried: str, wording: str) -> Plan:
    if not (tried or workspace.context.caller == "user"):
        tried = replay_text(replay(workspace.project, guard, lesson.target == GLOBAL, ""))
    return guard_started(workspace, lesson, guard, tried)
