"""Gives a lesson new words, in its note and its line together."""

from __future__ import annotations

from promoter.editing import lesson_fields
from promoter.editing.changeset import Changeset
from promoter.lessons.lesson import Lesson
from promoter.refusal import Refusal
from promoter.rules.titles import echoes, topic

MAX_RULE = 300
MAX_TITLE = 120


def check_length(title: str, rule: str, what: str = "That wording") -> None:
    if len(rule) > MAX_RULE or len(title) > MAX_TITLE:
        raise Refusal(
            f"{what} is too long to load into every conversation",
            f"Keep the rule within {MAX_RULE} characters and the title within {MAX_TITLE}.",
        )


def reword(changes: Changeset, lesson: Lesson, title: str, rule: str, reason: str) -> None:
    check_length(title, rule, f"The wording of {lesson.id}")
    rule = rule.strip() or lesson.rule
    # A title that only echoes the old rule would go on loading it.
    title = title.strip() or (topic(rule) if echoes(lesson.title, lesson.rule) else lesson.title)
    after = lesson_fields.worded(changes, lesson, (title, rule))
    if after.line != lesson.line:
        after = after._replace(reworded=changes.workspace.context.clock.now())
    if after.rule != lesson.rule and lesson.lacks_a_fix:
        after = after._replace(evidence={**after.evidence, "fix": after.rule})
    placement = changes.lines.placement(lesson)
    if after == lesson and not (placement and placement.is_edited):
        return
    if placement:
        changes.put(after, "reworded", reason)
    else:
        changes.annotate(after, "reworded", reason)
