"""Finds a line or a lesson again after its file has changed, or learns that it is not as it was."""

from __future__ import annotations

from typing import Any, NamedTuple

from promoter.editing.line_change import subject_of
from promoter.text.document import digest
from promoter.workspace.rules_in_force import Rule
from promoter.workspace.workspace import Workspace


class Anchor(NamedTuple):
    """A lesson has only `lesson` and `subject`. A line has its file, and its number when last seen.

    `heading` is a digest of the heading above it: equal words under another are another line.
    """

    subject: str
    lesson: str = ""
    file: str = ""
    line: int = 0
    heading: str = ""


def anchor_from(record: Any) -> Anchor:
    return Anchor(**record)


def anchor_of_lesson(workspace: Workspace, lesson_id: str) -> Anchor:
    return Anchor(subject_of(lesson_id, workspace.lines.lessons[lesson_id].line), lesson_id)


def anchor_of_line(workspace: Workspace, file: str, line: int) -> Anchor:
    lines = workspace.files.text(file).split("\n")
    return Anchor(subject_of(file, lines[line - 1]), "", file, line, _heading_above(lines, line))


def anchor_of_rule(workspace: Workspace, rule: Rule) -> Anchor:
    if rule.lesson:
        return anchor_of_lesson(workspace, rule.lesson.id)
    return anchor_of_line(workspace, rule.file, rule.line)


def found_again(workspace: Workspace, anchor: Anchor) -> Anchor | None:
    """With today's line number. None if it is gone or reworded, or cannot be told from a twin."""
    if anchor.lesson:
        lesson = workspace.lines.lessons.get(anchor.lesson)
        is_same = lesson and not lesson.retired and anchor_of_lesson(workspace, lesson.id) == anchor
        return anchor if is_same else None
    lines = workspace.files.text(anchor.file).split("\n")
    numbers = [
        number
        for number, line in enumerate(lines, 1)
        if subject_of(anchor.file, line) == anchor.subject
        and _heading_above(lines, number) == anchor.heading
    ]
    if anchor.line in numbers:
        return anchor
    return anchor._replace(line=numbers[0]) if len(numbers) == 1 else None


def _heading_above(lines: list[str], number: int) -> str:
    above = (line.strip() for line in reversed(lines[: number - 1]))
    return digest(next((line for line in above if line.startswith("#")), ""), length=6)
