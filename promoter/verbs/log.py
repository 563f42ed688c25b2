"""`log`: what happened, when and why, and which lessons were in force on a day."""

from __future__ import annotations

from contextlib import closing, suppress
from typing import Any

from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import GLOBAL, Lesson
from promoter.refusal import Refusal
from promoter.store.history import History
from promoter.store.plan import Event
from promoter.workspace.lookup import group_named
from promoter.workspace.workspace import Workspace


def log(project: Project, name: str = "") -> list[dict[str, Any]]:
    workspace = Workspace(project)
    events = _events(workspace)
    if name:
        names = {name.lower()}
        with suppress(Refusal):
            group = group_named(name, workspace.groups(), project.root)
            names |= {group.name.lower(), *(m.entry.name.lower() for m in group.members)}
        events = [(day, event) for day, event in events if names & _names(event, project)]
        if not events:
            group_named(name, workspace.groups(), project.root)
    return [
        {
            "date": day,
            "id": event.subject,
            "action": event.action,
            "reason": event.reason,
            "text": lesson.text if (lesson := event.after or event.before) else None,
        }
        for day, event in events
    ]


def in_force(project: Project, day: str) -> list[dict[str, Any]]:
    states = {
        event.subject: event.after for when, event in _events(Workspace(project)) if when <= day
    }
    return [
        {"id": lesson.id, "text": lesson.text, "target": lesson.target}
        for lesson in states.values()
        if lesson and not lesson.retired and _applies(lesson, project)
    ]


def _events(workspace: Workspace) -> list[tuple[str, Event]]:
    """Oldest first. A lesson that history does not know still has the dates in its note."""
    project = workspace.project
    with closing(History(project.state_dir)) as history:
        events = [
            (run.day, event)
            for run, event in history.events()
            if run.project == project.root
            or any(lesson and _applies(lesson, project) for lesson in (event.before, event.after))
        ]
    recorded = {event.subject for _, event in events if not event.before}
    for lesson in workspace.lessons:
        if lesson.id not in recorded:
            live = lesson._replace(retired="")
            events.insert(0, (lesson.promoted[:10], Event(lesson.id, "promoted", "", None, live)))
            if lesson.retired and not any(e.after == lesson for _, e in events):
                events.append(
                    (lesson.retired, Event(lesson.id, "retired", lesson.reason, live, lesson))
                )
    return sorted(events, key=lambda dated: dated[0])


def _applies(lesson: Lesson, project: Project) -> bool:
    return lesson.target == GLOBAL or lesson.home == project.memory_dir


def _names(event: Event, project: Project) -> set[str]:
    lesson = event.after or event.before
    sources = lesson.sources if lesson and lesson.project == project.root else ()
    return {event.subject.lower(), *(name.lower() for s in sources for name in (s.id, s.handle))}
