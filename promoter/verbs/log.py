"""Tells what happened to this project's lessons and the global ones, when and why.

promote-memory log ERR-20260301-001
promote-memory log CLAUDE.md:12
promote-memory log --at 2026-03-15"""

from __future__ import annotations

from contextlib import closing, suppress
from typing import Annotated, Any, NamedTuple, TypedDict

from promoter import clock
from promoter.context import Context
from promoter.editing.guarding import is_file_and_line, lesson_to_guard
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import GLOBAL, Lesson
from promoter.refusal import Refusal, wrong_usage
from promoter.review.rule_names import RuleNames
from promoter.store.history import History, Run, storable
from promoter.store.plan import Event
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.lookup import group_named, is_about
from promoter.workspace.workspace import Workspace

_UNNAMED = {"agent": "Claude", "client": "a client"}


class Request(NamedTuple):
    id: Annotated[str, Word("only this lesson, entry, or rule at FILE:LINE", "ID")] = ""
    at: Annotated[str, Flag("list the lessons that were active at the end of that day", "DATE")] = (
        ""
    )


class Result(TypedDict, total=False):
    """Has `events`, or with --at, `date` and `lessons`."""

    events: list[dict[str, Any]]
    date: str
    lessons: list[dict[str, Any]]


class _Dated(NamedTuple):
    day: str
    event: Event
    run: Run | None = None


def run(context: Context, project: Project, request: Request) -> Result:
    if request.id and request.at:
        raise wrong_usage("give an ID or --at, not both")
    if request.at:
        day = clock.checked_day(request.at, "--at")
        return {"date": day, "lessons": _in_force(project, day)}
    return {"events": _log(Workspace(project), request.id)}


def as_text(result: Result) -> str:
    if "lessons" in result:
        lines = [f"{one['id']} ({one['target']}) {one['text']}" for one in result["lessons"]]
        return "\n".join(lines) or "No lesson was active on that day."
    lines = [
        f"{e['date']} {e['id']} {e['action']}"
        + (f" by {e['who']}" if e["who"] else "")
        + (f": {e['reason']}" if e["reason"] else "")
        + (f"\n    {e['text']}" if e["text"] else "")
        for e in result["events"]
    ]
    return "\n".join(lines) or "Nothing has happened yet."


def _log(workspace: Workspace, name: str) -> list[dict[str, Any]]:
    events = _events_about(workspace, name) if name else _events(workspace)
    names = RuleNames(workspace)
    return [
        {
            "date": day,
            "id": event.subject,
            "action": event.action,
            "reason": event.reason,
            "text": lesson.text if (lesson := event.after or event.before) else None,
            "by": run.origin or None if run and run.actor == "client" else None,
            "actor": run.actor if run else None,
            "is_approved": bool(run and run.is_approved),
            "who": _who(run) if run else None,
            "show": names.of_id(event.subject) or names.of_entry(event.handle),
        }
        for day, event, run in events
    ]


def _events_about(workspace: Workspace, name: str) -> list[_Dated]:
    entries = [e for e in workspace.entries if name.lower() in (e.handle, e.id.lower())]
    is_line = not entries and is_file_and_line(name)
    if is_line:
        name = lesson_to_guard(workspace, name).id
    names = {name.lower()}
    with suppress(Refusal):
        group = group_named(name, workspace.groups())
        names |= {group.lesson.id.lower()} if group.lesson else set()
        names |= {member.entry.handle for member in group.members}
        entries += [member.entry for member in group.members]
    handles = {entry.handle for entry in workspace.entries}
    events = [
        one
        for one in _events(workspace)
        if names & _names(one.event, workspace)
        or any(is_about(one.event, entry, handles) for entry in entries)
    ]
    if not (events or entries or is_line):
        group_named(name, workspace.groups())
    return events


def _who(run: Run) -> str:
    name = "you" if run.actor == "user" else run.origin or _UNNAMED.get(run.actor, run.actor)
    return f"{name}, with your approval" if run.is_approved else name


def _in_force(project: Project, day: str) -> list[dict[str, Any]]:
    workspace = Workspace(project)
    # An event with no lesson on either side, such as a new watch, leaves the lesson as it was.
    states = {
        event.subject: event.after
        for when, event, _ in _events(workspace)
        if when <= day and (event.before or event.after)
    }
    names = RuleNames(workspace)
    return [
        {
            "id": lesson.id,
            "text": lesson.text,
            "target": lesson.target,
            "show": names.of_id(lesson.id),
        }
        for lesson in states.values()
        if lesson and not lesson.retired and _applies(lesson, project)
    ]


def _events(workspace: Workspace) -> list[_Dated]:
    """Oldest first. A lesson that history does not know still has the dates in its note."""
    project = workspace.project
    with closing(History(project.context)) as history:
        events = [
            _Dated(run.day, event, run)
            for run, event in history.events()
            if run.root == storable(project.root)
            or any(lesson and _applies(lesson, project) for lesson in (event.before, event.after))
        ]
    recorded = {event.subject for _, event, _ in events if not event.before}
    for lesson in workspace.lessons:
        if lesson.id not in recorded:
            live = lesson._replace(retired="")
            promotion = Event(lesson.id, "promoted", "", None, live)
            events.insert(0, _Dated(lesson.promoted[:10], promotion))
            if lesson.retired and not any(one.event.after == lesson for one in events):
                retirement = Event(lesson.id, "retired", lesson.reason, live, lesson)
                events.append(_Dated(lesson.retired, retirement))
    return sorted(events, key=lambda dated: dated.day)


def _applies(lesson: Lesson, project: Project) -> bool:
    return lesson.target == GLOBAL or lesson.home == project.memory_dir


def _names(event: Event, workspace: Workspace) -> set[str]:
    lesson = event.after or event.before
    sources = lesson.sources if lesson and workspace.is_from_here(lesson) else ()
    return {event.subject.lower(), *(name.lower() for s in sources for name in (s.id, s.handle))}
