"""The rules that the targets already hold, ours and the user's own."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from promoter.lessons.lesson import SCOPES, TEAM, Lesson, Scope
from promoter.rules.conflicts import contradicts
from promoter.rules.scope import states_general_scope
from promoter.text.inert import inert
from promoter.workspace.lesson_lines import LessonLines

_ASIDE = r" ?[(（](?:cause: |原因：|fix not confirmed).*"


class Rule(NamedTuple):
    """`claim` is the part that instructs. `lesson` is None for a line that is not ours."""

    where: str
    text: str
    claim: str
    lesson: Lesson | None
    scope: Scope
    occasion: str = ""
    problem: str = ""

    def contradicts(self, other: Rule) -> bool:
        occasions, problems = (self.occasion, other.occasion), (self.problem, other.problem)
        return contradicts(self.claim, other.claim, occasions, problems)


def rule_of(lesson: Lesson) -> Rule:
    claim = re.sub(_ASIDE, "", lesson.rule)
    if "action" in lesson.evidence:
        claim = f"{lesson.title}; {claim}"
    context = lesson.evidence.get("context", "")[:200]
    occasion = "" if not context or states_general_scope(context) else context
    problem = lesson.title if {"cause", "error"} & lesson.evidence.keys() else ""
    claim = "" if lesson.lacks_a_fix else claim
    return Rule(lesson.id, lesson.text, claim, lesson, lesson.target, occasion, problem)


def rules_in_force(lines: LessonLines) -> list[Rule]:
    rules = []
    for scope in SCOPES:
        target = lines.target(scope)
        if scope == TEAM and lines.files.leads_outside(target.path):
            continue
        ours = {
            placement.row: (name, placement) for name, placement in lines.placements(target).items()
        }
        for index, line in target.rules():
            name, placement = ours.get(index, ("", None))
            if placement and not placement.is_edited:
                rules.append(rule_of(lines.lessons[name]))
            else:
                text = inert(line[:400].replace("[", "").replace("]", ""))
                where = name or f"{os.path.basename(target.path)}:{index + 1}"
                rules.append(Rule(where, text, text, lines.lessons.get(name), scope))
    return rules


def conflict_with(rule: Rule, others: list[Rule]) -> tuple[Rule, str] | None:
    """The first rule that it contradicts, and both texts."""
    for other in others if rule.claim else ():
        if rule.contradicts(other):
            return other, f'"{rule.text}" contradicts {other.where}: "{other.text}"'
    return None
