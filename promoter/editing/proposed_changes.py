"""Makes the changes to lines and lessons that tidy, repair or a settled conflict proposed."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple, Union

from promoter.editing import lesson_fields
from promoter.editing.changeset import Changeset
from promoter.editing.line_change import LineChange
from promoter.editing.rewording import reword
from promoter.editing.their_lines import change_lines
from promoter.lessons.lesson import GLOBAL

_ORDER = ("retire", "merge", "reword", "global")


class LessonChange(NamedTuple):
    """`text` is the new rule, the reason, or the lesson to merge into."""

    do: Literal["retire", "merge", "reword", "global"]
    id: str
    text: str = ""
    title: str = ""


Change = Union[LineChange, LessonChange]


def make(changes: Changeset, wanted: Iterable[Change]) -> None:
    wanted = list(dict.fromkeys(wanted))
    change_lines(changes, [change for change in wanted if isinstance(change, LineChange)])
    of_lessons = (change for change in wanted if isinstance(change, LessonChange))
    for change in sorted(of_lessons, key=lambda change: _ORDER.index(change.do)):
        _change_lesson(changes, change)


def _change_lesson(changes: Changeset, change: LessonChange) -> None:
    lesson = changes.lessons[change.id]
    if change.do == "retire":
        changes.retire(lesson, change.text)
    elif change.do == "reword":
        reword(changes, lesson, change.title, change.text, "tidied")
    elif change.do == "global":
        moved = lesson_fields.retargeted(changes, lesson, GLOBAL)
        changes.put(moved, "moved", "tidied into CLAUDE.md")
    else:
        host = changes.lessons[change.text]
        changes.retire(lesson, f"merged into {host.id}")
        sources = tuple(dict.fromkeys((*host.sources, *lesson.sources)))
        after = host._replace(sources=sources, weight=max(host.weight, lesson.weight))
        changes.annotate(after, "merged", f"took in {lesson.id}")
