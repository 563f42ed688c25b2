"""Stops a lesson from loading. Its note and entries stay, and `edit ID --restore` brings it back.
It also closes a task, a decision, or an entry that has not been promoted.

  promote-memory retire ERR-20260301-001 --reason 'we no longer use vitest'"""

from __future__ import annotations

from typing import Annotated, NamedTuple

from promoter.context import Context
from promoter.editing.changeset import Changeset
from promoter.hosts.claude_code.project import Project
from promoter.journal.entry import Entry
from promoter.journal.vocabulary import CLOSED
from promoter.lessons.lesson import Lesson
from promoter.rules.groups import Member
from promoter.store.plan import Event, Plan
from promoter.store.writer import carry_out
from promoter.text.inert import inert
from promoter.verbs.shared.changes import Changes, changes_as_text, changes_of
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.lookup import group_named, lesson_named, open_work_named
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    id: Annotated[str, Word("a lesson, its entry, or a task", "ID")]
    reason: Annotated[str, Flag("why; `log` shows it later")] = ""


def run(context: Context, project: Project, request: Request) -> Changes:
    return changes_of(carry_out(project, lambda: plan_for(Workspace(project), request)))


as_text = changes_as_text


def plan_for(workspace: Workspace, request: Request) -> Plan:
    changes, reason = Changeset(workspace), inert(request.reason[:500]) or "no reason given"
    if entry := open_work_named(request.id, workspace):
        _close(changes, entry, reason, "done")
        return changes.plan("retire")
    groups = workspace.groups()
    group = group_named(request.id, groups)
    if not group.lesson and all(_can_be_closed(member) for member in group.members):
        for member in group.members:
            _close(changes, member.entry, reason, "retired")
    else:
        _retire(changes, lesson_named(request.id, groups), reason)
    return changes.plan("retire")


def _can_be_closed(member: Member) -> bool:
    return member.may_mark and member.entry.status != "promoted"


def _retire(changes: Changeset, lesson: Lesson, reason: str) -> None:
    if lesson.retired and not changes.lines.stray_line(lesson):
        changes.messages.append(f"{lesson.id} was already retired on {lesson.retired}.")
        return
    changes.retire(lesson, reason)
    changes.messages += [
        f"Retired {lesson.id}: {lesson.text}",
        f"Its note stays. To bring it back: promote-memory edit {lesson.id} --restore",
    ]


def _close(changes: Changeset, entry: Entry, reason: str, status: str) -> None:
    if entry.status in CLOSED or (entry.status, status) == ("resolved", "done"):
        changes.messages.append(f"{entry.name} is closed already.")
        return
    changes.events.append(Event(entry.name, "closed", reason, handle=entry.handle))
    changes.mark(entry, status)
    changes.messages.append(f"Closed {entry.name}: {entry.title}")
