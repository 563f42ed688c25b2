"""The guards that the team's files suggest. They are anybody's text, and none runs from there."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from promoter.journal.entry import Notice
from promoter.lessons import guard_comment
from promoter.lessons.error_comment import key_of
from promoter.lessons.guard import Guard
from promoter.lessons.lesson import Lesson
from promoter.lessons.target import Target
from promoter.rules.rule_wording import sparing_what_it_prescribes
from promoter.workspace.guards import has_same_rule
from promoter.workspace.rules_in_force import Rule, rule_of, rules_in_force
from promoter.workspace.team_lessons import promoted_here, team_targets
from promoter.workspace.workspace import Workspace


class Suggested(NamedTuple):
    """`file` and `line` are the rule's place, also if it is a lesson of the user's."""

    rule: Rule
    guard: Guard
    file: str
    line: int


def suggested_guards(workspace: Workspace) -> list[Suggested]:
    """For the rules that load. What cannot be read is left to `damaged_suggestions`."""
    targets = _with_suggestions(workspace)
    if not targets:
        return []
    rules = {
        (os.path.realpath(rule.file), rule.line - 1): rule
        for rule in rules_in_force(workspace.lines)
        if rule.file
    }
    rules.update({place: rule_of(lesson) for place, lesson in promoted_here(workspace).items()})
    found = []
    for target in targets:
        real = os.path.realpath(target.path)
        for row in target.lesson_rows():
            suggestion, rule = target.suggestion_of(row), rules.get((real, row))
            if rule and suggestion and not _fault_in(suggestion):
                guard = sparing_what_it_prescribes(guard_comment.guard_in(suggestion), rule.text)
                found.append(Suggested(rule, guard, target.path, row + 1))
    return found


def suggested_for(workspace: Workspace, lesson: Lesson) -> Guard | None:
    """The lesson may only carry the guard of a line."""
    for one in suggested_guards(workspace):
        if one.rule.where == lesson.id or (lesson.their_file and has_same_rule(lesson, one.rule)):
            return one.guard
    return None


def damaged_suggestions(workspace: Workspace) -> Iterator[Notice]:
    for target in _with_suggestions(workspace):
        owners = {row: own for own in target.lesson_rows() for row in target.comments_of(own)}
        for row, text in enumerate(target.lines):
            is_meant = text.lstrip().startswith(guard_comment.START)
            is_meant = is_meant and row not in target.layout.fenced
            if is_meant and (fault := _fault_at(target, row, owners.get(row))):
                yield Notice(target.path, row + 1, f"this guard is not offered: {fault}")


def _with_suggestions(workspace: Workspace) -> list[Target]:
    return [one for one in team_targets(workspace) if guard_comment.START in one.document.text]


def _fault_at(target: Target, row: int, owner: int | None) -> str:
    if owner is None:
        return "it must be one whole comment, on the line below a lesson, and not indented"
    key, suggestion = guard_comment.parts_of(target.lines[row])
    if key != (wanted := key_of(target.lines[owner])):
        return (
            "it was written for a line that began otherwise; delete it, or if it suits "
            f"line {owner + 1}, change its first word after `guard` to {wanted}"
        )
    if row != target.suggestion_row(owner):
        return "its lesson has two; delete one"
    return _fault_in(suggestion)


def _fault_in(suggestion: str) -> str:
    try:
        guard_comment.guard_in(suggestion)
    except ValueError as error:
        return f"{error}; mend the comment, or delete it"
    return ""
