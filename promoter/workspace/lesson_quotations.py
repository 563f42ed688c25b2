"""What the user said that led to a lesson."""

from __future__ import annotations

from promoter.lessons.lesson import Lesson
from promoter.lessons.quotation import Quotation, quotations_in
from promoter.workspace.workspace import Workspace


def quotations_of(lesson: Lesson, workspace: Workspace) -> list[Quotation]:
    """Oldest first. They lie in its entries, so only the project that it came from has them."""
    return quotations_by_lesson(workspace).get(lesson.id, [])


def quotations_by_lesson(workspace: Workspace) -> dict[str, list[Quotation]]:
    return {
        group.lesson.id: sorted({one for m in group.members for one in quotations_in(m.entry)})
        for group in workspace.groups()
        if group.lesson
    }
