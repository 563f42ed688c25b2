"""Changes a lesson, in its note and its line together.

promote-memory edit ERR-20260301-001 --rule 'In CI, run `vitest --run`'
promote-memory edit ERR-20260301-001 --restore"""

from __future__ import annotations

import os
from contextlib import closing
from typing import Annotated, NamedTuple

from promoter.context import Context
from promoter.editing.budget import OverBudget
from promoter.editing.changeset import Changeset
from promoter.editing.rewording import reword
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import Lesson
from promoter.refusal import Refusal, wrong_usage
from promoter.rules.coverage import note_path
from promoter.store.history import History
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.verbs.shared.changes import Changes, changes_as_text, changes_of
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.lookup import lesson_named, open_work_named
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    id: Annotated[str, Word("a lesson, or its entry", "ID")]
    rule: Annotated[str, Flag("new words for what to do")] = ""
    title: Annotated[str, Flag("new words for when it applies")] = ""
    restore: Annotated[bool, Flag("bring back a retired, removed or edited line")] = False
    pin: Annotated[bool, Flag("never offer to swap or tidy it away")] = False
    unpin: Annotated[bool, Flag("allow that again")] = False


def run(context: Context, project: Project, request: Request) -> Changes:
    if not any(request[1:]):
        raise wrong_usage("say what to change: --rule, --title, --restore, --pin or --unpin")
    if request.pin and request.unpin:
        raise wrong_usage("--pin and --unpin do not go together")
    return changes_of(carry_out(project, lambda: _plan(Workspace(project), request)))


as_text = changes_as_text


def _plan(workspace: Workspace, request: Request) -> Plan:
    changes, name = Changeset(workspace), request.id
    if entry := open_work_named(name, workspace):
        raise Refusal(f"{name} is a {entry.kind}, not a lesson", f"Edit {entry.file}:{entry.line}.")
    lost = _lost_note(workspace, name) if request.restore else None
    lesson = lost or lesson_named(name, workspace.groups())
    if lost:
        changes.annotate(lost, "restored", "its note, from history")
    elif request.restore:
        _restore(changes, lesson)
    if request.title or request.rule:
        reword(changes, changes.lessons[lesson.id], request.title, request.rule, "by you")
    if request.unpin if lesson.pinned else request.pin:
        after = changes.lessons[lesson.id]._replace(pinned=request.pin)
        changes.annotate(after, "pinned" if request.pin else "unpinned", "by you")
    actions = ", ".join(event.action for event in changes.events) or "nothing to change"
    changes.messages.append(f"{lesson.id} ({actions}): {changes.lessons[lesson.id].text}")
    return changes.plan("edit")


def _restore(changes: Changeset, lesson: Lesson) -> None:
    placement = changes.lines.placement(lesson)
    if placement and not placement.is_loaded:
        raise OverBudget(
            f"The line of {lesson.id} is there, but past the point where MEMORY.md is cut",
            "Shorten MEMORY.md above it, by hand or with /tidy-memory.",
        )
    if not placement or placement.is_edited:
        changes.put(lesson._replace(retired="", reason=""), "restored", "by you")


def _lost_note(workspace: Workspace, link: str) -> Lesson | None:
    path = note_path(workspace.project.memory_dir, link)
    if "/" not in link or os.path.exists(path):
        return None
    with closing(History(workspace.context)) as history:
        states = [event.after for _, event in history.events() if event.after]
    lesson = next((state for state in reversed(states) if state.path == path), None)
    if not lesson:
        raise Refusal(f"History holds no note {link}", "Remove its line from MEMORY.md by hand.")
    return lesson
