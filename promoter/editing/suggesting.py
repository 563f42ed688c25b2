"""Writes a team lesson's guard under its line, for teammates to accept, or takes it out."""

from __future__ import annotations

from typing import NamedTuple

from promoter.editing.home_paths import without_home_paths
from promoter.lessons.guard import Guard, as_flags
from promoter.lessons.guard_comment import suggestion_of, suggests
from promoter.lessons.lesson import TEAM, Lesson
from promoter.lessons.target import Target
from promoter.text.secrets import masked
from promoter.workspace.lesson_lines import LessonLines
from promoter.workspace.short_paths import short_path


class Outcome(NamedTuple):
    """`target` is None if the file stays as it is."""

    target: Target | None = None
    message: str = ""


def suggested(lines: LessonLines, lesson: Lesson, guard: Guard) -> Outcome:
    if lesson.target != TEAM:
        return Outcome()
    target, row, name = _place(lines, lesson)
    not_shared = f"The guard of {lesson.id} is not suggested to the team"
    if row is None:
        return Outcome(None, f"{not_shared}: {name} has no editable line for it.")
    if any(without_home_paths(masked(one), lines.files.project) != one for one in as_flags(guard)):
        stays = " The earlier suggestion stays." * bool(target.suggestion_of(row))
        return Outcome(None, f"{not_shared}: it holds a home path or a secret.{stays}")
    if suggests(target.suggestion_of(row), guard):
        return Outcome()
    return Outcome(
        target.with_suggestion(row, suggestion_of(guard)),
        f"{name} now suggests the guard of {lesson.id} to the team. Once you commit it, each "
        "teammate's inbox offers it; it runs only for those who accept it.",
    )


def withdrawn(lines: LessonLines, lesson: Lesson) -> Outcome:
    """Removes the suggestion only if it still equals the lesson's own guard."""
    target, row, name = _place(lines, lesson)
    if row is None or not (suggestion := target.suggestion_of(row)):
        return Outcome()
    if not suggests(suggestion, lesson.guard):
        return Outcome(None, f"{name}:{row + 1} suggests a guard other than yours, which stays.")
    return Outcome(
        target.with_suggestion(row, ""),
        f"{name} no longer suggests the guard of {lesson.id}. Teammates who accepted it keep it.",
    )


def restored(lines: LessonLines, lesson: Lesson, suggestion: str) -> Outcome:
    target, row, _ = _place(lines, lesson)
    return Outcome(None if row is None else target.with_suggestion(row, suggestion))


def _place(lines: LessonLines, lesson: Lesson) -> tuple[Target, int | None, str]:
    """The file, the row under which we may write, and the file's name for the user."""
    target = lines.target_of(lesson)
    placement = lines.placement(lesson) if lesson.target == TEAM else None
    is_writable = not (target.fault or lines.files.leads_outside(target.path))
    is_ours = placement and placement.is_ours and placement.row in target.block
    row = placement.row if placement and is_ours and is_writable else None
    return target, row, short_path(lines.files.project, target.path)
