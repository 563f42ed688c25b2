"""Rewords, restores or pins a lesson. Its note and the line that Claude loads change together.

promote-memory edit ERR-20260301-001 --rule 'In CI, run `vitest --run`'
promote-memory edit ERR-20260301-001 --restore"""

from __future__ import annotations

import os
from typing import Annotated, NamedTuple

from promoter.context import Context
from promoter.editing.budget import OverBudget
from promoter.editing.changeset import Changeset
from promoter.editing.rewording import reword
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import Lesson
from promoter.refusal import Refusal, wrong_usage
from promoter.rules.coverage import note_path
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.verbs.shared.changes import Changes, changes_as_text, changes_of
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.lookup import by_name, lesson_named, open_work_named
from promoter.workspace.lost_notes import lost_lessons
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    id: Annotated[str, Word("a lesson, or its entry", "ID")]
    rule: Annotated[str, Flag("new wording for what to do")] = ""
    title: Annotated[str, Flag("new wording for when it applies")] = ""
    restore: Annotated[bool, Flag("bring back a retired, removed or edited line")] = False
    pin: Annotated[bool, Flag("never offer to replace or remove it")] = False
    unpin: Annotated[bool, Flag("remove the pin")] = False


def run(context: Context, project: Project, request: Request) -> Changes:
    if not any(request[1:]):
        raise wrong_usage("say what to change: --rule, --title, --restore, --pin or --unpin")
    if request.pin and request.unpin:
        raise wrong_usage("--pin and --unpin do not go together")
    return changes_of(carry_out(project, lambda: plan_for(Workspace(project), request)))


as_text = changes_as_text


def plan_for(workspace: Workspace, request: Request) -> Plan:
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
        reword(changes, changes.lessons[lesson.id], request.title, request.rule, "")
    if request.unpin if lesson.pinned else request.pin:
        after = changes.lessons[lesson.id]._replace(pinned=request.pin)
        changes.annotate(after, "pinned" if request.pin else "unpinned", "")
    actions = " and ".join(dict.fromkeys(event.action for event in changes.events))
    done = f"{actions.capitalize()} {lesson.id}" if actions else f"Nothing to change in {lesson.id}"
    changes.messages.append(f"{done}: {changes.lessons[lesson.id].text}")
    return changes.plan("edit")


def _restore(changes: Changeset, lesson: Lesson) -> None:
    placement = changes.lines.placement(lesson)
    if placement and not placement.is_loaded:
        raise OverBudget(
            f"The line of {lesson.id} is too far down in MEMORY.md to load",
            "Shorten MEMORY.md above it, by hand or with /tidy-memory.",
        )
    if not placement or placement.is_edited:
        changes.put(lesson._replace(retired="", reason=""), "restored", "")
    elif changes.lines.stray_line(lesson):
        changes.remove_stray_line(lesson)
        changes.annotate(lesson, "restored", "its duplicate line in MEMORY.md was removed")


def _lost_note(workspace: Workspace, name: str) -> Lesson | None:
    """By its link, or by the lesson's or an entry's id."""
    path = note_path(workspace.project.memory_dir, name)
    is_link = "/" in name
    if not is_link and any(
        group.lesson for group in by_name(workspace.groups()).get(name.lower(), ())
    ):
        return None
    for lesson in lost_lessons(workspace):
        names = (
            lesson.id,
            *(one for source in lesson.sources for one in (source.id, source.handle)),
        )
        if lesson.path == path or name.lower() in map(str.lower, names):
            return lesson
    if is_link and not os.path.exists(path):
        raise Refusal(
            f"The history has no copy of the note {name}", "Remove its line from MEMORY.md by hand."
        )
    return None
