"""Guards that the model proposed, and guards in notes that were not accepted here as they are."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from promoter.editing.anchors import anchor_from, found_again
from promoter.editing.guarding import guard_started, lesson_to_guard
from promoter.inbox.item import Action, Item
from promoter.lessons.guard import Guard, digest_of
from promoter.lessons.guard_words import what_it_does
from promoter.lessons.lesson import GLOBAL, Lesson
from promoter.rules.rule_wording import sparing_what_it_prescribes
from promoter.rules.spellings import examples_for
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


def matching_too_few_spellings(workspace: Workspace, only: str) -> Iterator[Item]:
    """An earlier version matched fewer spellings, and what the user accepted then still does."""
    accepted = guards.accepted(workspace)
    is_any_narrow = not all(one.is_wide for one in accepted.values())
    for lesson in guards.running(workspace) if is_any_narrow else ():
        guard = sparing_what_it_prescribes(lesson.guard or {}, lesson.rule)
        others = examples_for(guard.get("command", ()), guard.get("with", ()))
        if "command" in guard and not accepted[lesson.id].is_wide:
            said = "It matches only the spelling that you accepted. It could match the usual others"
            said += f", such as {', '.join(f'`{one}`' for one in others[:3])}" * bool(others)
            name, heading = item_id("g", lesson.id, "wider"), "A guard can match more spellings"
            item = _item(workspace, name, heading, lesson, guard, f"{said}.")
            actions = {"keep": item.actions["keep"]._replace(label="match them too")}
            yield item._replace(actions=actions, drop_label="leave it")


def _item(
    workspace: Workspace, name: str, heading: str, lesson: Lesson, guard: Guard, tried: str
) -> Item:
    evidence = [f"The guard {what_it_does(guard)}.", *tried.splitlines()]
    plan = partial(_started, workspace, lesson, guard, tried)
    actions = {"keep": Action("start the guard", plan)}
    return Item(
        name,
        "guard",
        heading,
        as_typed(lesson.text),
        evidence,
        actions,
        drop_label="no guard",
        rule="" if lesson.their_file else lesson.id,
    )


def _started(workspace: Workspace, lesson: Lesson, guard: Guard, tried: str, wording: str) -> Plan:
    if not (tried or workspace.context.caller == "user"):
        from promoter.conversations.guard_replay import replay, replay_text

        tried = replay_text(replay(workspace, guard, lesson.target == GLOBAL, ""))
    return guard_started(workspace, lesson, guard, tried)
