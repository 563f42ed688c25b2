"""What a client or another agent may change: this project's entries and ordinary lessons."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing

from promoter import disk
from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import PROJECT, Lesson
from promoter.lessons.note import plain_lines
from promoter.refusal import Refusal
from promoter.store.edit import JOURNAL, NOTE, Edit
from promoter.store.history import History
from promoter.store.plan import IS_UNDO, Plan
from promoter.text.document import decode


def why_out_of_reach(context: Context, lesson: Lesson) -> str:
    return protection_of(lesson) if context.has_limited_reach else ""


def protection_of(lesson: Lesson) -> str:
    if lesson.target != PROJECT:
        return f"a {lesson.target} lesson"
    return "a pinned lesson" if lesson.pinned else "a guarded lesson" if lesson.guard else ""


def previewed(project: Project, make_plan: Callable[[], Plan]) -> Plan:
    """Writes nothing, and refuses what the writer would refuse as beyond the caller."""
    plan = make_plan()
    if project.context.has_limited_reach:
        with closing(History(project.context)) as history:
            check(project, plan, history)
    return plan


def check(project: Project, plan: Plan, history: History) -> None:
    context = project.context
    lessons = [one for event in plan.events for one in (event.before, event.after) if one]
    for lesson in lessons:
        if reason := why_out_of_reach(context, lesson):
            raise _forbidden(f"change {lesson.id}, {reason}")
    if context.caller != "client":
        return
    if plan.undo == IS_UNDO:
        subjects = {event.subject for event in plan.events}
        runs = (
            [run for run in history.runs_in_force(project.root) if run.id == plan.takes_back]
            if plan.takes_back
            else [run for run, event in history.events() if event.subject in subjects]
        )
        if (subjects and not runs) or not all(run.is_by(context) for run in runs):
            raise _forbidden("undo what another did")
    for edit in plan.edits:
        if edit.role not in (JOURNAL, NOTE) and (
            edit.path != project.memory_md or _removed(edit) - {one.line for one in lessons}
        ):
            raise _forbidden(f"change text in {edit.path} that is not a line of ours")


def _removed(edit: Edit) -> set[str]:
    before = decode(disk.read(edit.path) or b"", edit.encoding)
    return {*plain_lines(before.text)} - {*plain_lines(before.spliced(edit.splices).text)}


def _forbidden(what: str) -> Refusal:
    hint = "The user can do it with `promote-memory`, in a terminal of their own."
    return Refusal(f"Only the user can {what}. Nothing was changed", hint, "forbidden")
