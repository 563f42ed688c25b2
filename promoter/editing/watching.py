"""Starts and drops the watch of a rule."""

from __future__ import annotations

import shlex

from promoter.lessons.guard import Guard, as_flags
from promoter.lessons.guard_words import what_it_checks
from promoter.lessons.lesson import Lesson
from promoter.store.plan import Event, Plan
from promoter.text.inert import as_typed
from promoter.workspace import watches
from promoter.workspace.workspace import Workspace


def watch_of(workspace: Workspace, lesson: Lesson) -> Guard | None:
    return watches.Watches(workspace).by_name.get(watches.name_for(lesson))


def watch_started(workspace: Workspace, lesson: Lesson, check: Guard) -> Plan:
    if watch_of(workspace, lesson) == check:
        return Plan("guard", messages=("It has that watch already.",))
    said = f"It is counted from now on, and no call is stopped: {what_it_checks(check)}."
    # A watch changes no note, so `log` has no other way to name its rule.
    reason = f'{shlex.join(as_flags(check))}, for "{as_typed(lesson.text)}"'
    event = Event(lesson.id, "watched", reason)
    offer = watches.watch(lesson, check)
    return Plan("guard", events=(event,), offers=(offer,), messages=(said,))


def watch_dropped(lesson: Lesson) -> Plan:
    """Later runs do not give the rule a new watch."""
    said = f'No longer counted: "{as_typed(lesson.text)}"'
    event, offer = Event(lesson.id, "unwatched", lesson.text), watches.watch(lesson, None)
    return Plan("guard", events=(event,), offers=(offer,), messages=(said,))
