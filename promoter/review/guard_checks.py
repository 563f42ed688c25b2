"""The guards, how often they fired, and what is amiss with them."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from contextlib import closing
from typing import TypedDict

from promoter import clock
from promoter.lessons.guard import as_flags, digest_of, has_needs
from promoter.lessons.guard_words import what_it_does
from promoter.refusal import Refusal
from promoter.review.finding import Command, Finding
from promoter.store.database import DatabaseError
from promoter.store.guard_fires import GuardFires
from promoter.store.sync_state import SyncState
from promoter.workspace import guards
from promoter.workspace.workspace import Workspace

TOO_OFTEN = 3
ADVISED_DAYS = 14


class GuardRow(TypedDict):
    """`fires` is None while the counts cannot be read."""

    id: str
    rule: str
    flags: list[str]
    running: bool
    fires: int | None
    effect: str


def guard_rows(workspace: Workspace) -> list[GuardRow]:
    lessons = guards.guarded(workspace)
    if not lessons:
        return []
    fires, running = _fires(workspace), _running(workspace)
    return [
        {
            "id": one.id,
            "rule": one.text,
            "flags": as_flags(one.guard or {}),
            "running": one.id in running,
            "fires": None if fires is None else sum(n for n, _ in fires.get(one.id, ())),
            "effect": what_it_does(one.guard or {}),
        }
        for one in lessons
    ]


def advice_on_guards(workspace: Workspace) -> list[Finding]:
    return [
        *_not_accepted(workspace),
        *_guards_lost_from_notes(workspace),
        *_without_line(workspace),
        *_hit_too_often(workspace),
    ]


def _running(workspace: Workspace) -> set[str]:
    are_on = workspace.settings["hooks"]["guards"] and not workspace.project.settings.hooks_switch()
    return {one.id for one in guards.running(workspace)} if are_on else set()


def _fires(workspace: Workspace) -> dict[str, list[tuple[int, str]]] | None:
    try:
        with closing(GuardFires(workspace.context)) as fires:
            return None if fires.damage else fires.by_lesson()
    except (DatabaseError, Refusal):
        return None


def _not_accepted(workspace: Workspace) -> Iterator[Finding]:
    accepted = {one.id for one in guards.running(workspace)}
    offered_by_sync = SyncState(workspace.project.state_dir).guards
    for one in guards.guarded(workspace):
        if (
            one.guard
            and one.id not in accepted
            and offered_by_sync.get(one.id) != digest_of(one.guard)
        ):
            message = (
                f'the guard of "{one.title}" does not run, since you have not accepted it as it '
                f"is now: {shlex.join(as_flags(one.guard))}"
            )
            fix = Command("guard", one.id)
            yield Finding("guard_not_accepted", one.id, message, fix, one.path)


def _guards_lost_from_notes(workspace: Workspace) -> Iterator[Finding]:
    accepted = guards.accepted(workspace)
    for one in (*workspace.lessons, *guards.line_guards(workspace)) if accepted else ():
        if one.id in accepted and not (one.guard or one.retired):
            message = (
                f'you accepted a guard for "{one.title}", but its note has lost it, so it does '
                "not run; set it again with the flags that `promote-memory log` shows, or let it go"
            )
            fix = Command("guard", one.id, "--off")
            yield Finding("guard_lost", one.id, message, fix, one.path)


def _without_line(workspace: Workspace) -> Iterator[Finding]:
    accepted = guards.accepted(workspace)
    notes = [one for one in guards.line_guards(workspace) if one.id in accepted] if accepted else []
    with_line = {one.id for one in guards.guarded(workspace)} if notes else set()
    for one in notes:
        if one.guard and one.id not in with_line:
            message = (
                f'the guard of "{one.title}" does not run, since that line is reworded, gone or '
                f"not loaded. For a reworded line, start it again: promote-memory guard FILE:LINE "
                f"{shlex.join(as_flags(one.guard))}"
            )
            fix = Command("guard", one.id, "--off")
            yield Finding("guard_lost", one.id, message, fix, one.their_file)


def _hit_too_often(workspace: Workspace) -> Iterator[Finding]:
    running = _running(workspace)
    fires = (_fires(workspace) if running else None) or {}
    for one in guards.guarded(workspace) if fires else ():
        recent = (
            times
            for times, last in fires.get(one.id, ())
            if clock.days_between(last[:10], workspace.today) < ADVISED_DAYS
        )
        # Being sent back for a step at each commit is the guard at work, and no sign of a fault.
        forbids = not has_needs(one.guard or {})
        if one.id in running and forbids and (most := max(recent, default=0)) >= TOO_OFTEN:
            message = (
                f'the guard of "{one.title}" fired {most} times in one conversation; it may be too '
                "wide, or the rule may not say what to do instead. Narrow it, reword the rule, "
                "or turn it off"
            )
            fix = Command("guard", one.id, "--off")
            yield Finding("guard_hit_often", one.id, message, fix, one.path)
