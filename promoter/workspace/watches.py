"""Watches: checks that only count. They are kept in history, and no hook knows of them.

A watch belongs to a lesson's id, or to the words of a line, so it follows a line that moves.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing

from promoter.lessons.guard import Guard
from promoter.lessons.lesson import GLOBAL, Lesson
from promoter.store.history import History
from promoter.store.offers import Offer, item_id
from promoter.text.document import digest
from promoter.workspace.guards import statement_key
from promoter.workspace.rules_in_force import Rule
from promoter.workspace.workspace import Workspace


class Watches:
    """`by_name` has None for a watch that the user dropped."""

    def __init__(self, workspace: Workspace) -> None:
        with closing(History(workspace.context)) as history:
            offers = history.watches(workspace.project_id)
        self.by_name: dict[str, Guard | None] = {
            one.id: one.facts["check"] for one in offers if one.kind != "examined"
        }
        self._examined = {key for one in offers for key in one.facts.get("rules", ())}

    def of(self, rule: Rule) -> Guard | None:
        return self.by_name.get(name_for(rule))

    def was_dropped(self, rule: Rule) -> bool:
        return self.by_name.get(name_for(rule), {}) is None

    def was_examined(self, rule: Rule) -> bool:
        """Whether a model has seen it in these words."""
        return _wording(rule) in self._examined


def name_for(rule: Rule | Lesson) -> str:
    """A lesson may be the note that carries a guard for a line."""
    if isinstance(rule, Lesson) and rule.their_file:
        return _line_name(rule.rule, rule.target)
    if lesson := rule if isinstance(rule, Lesson) else rule.lesson:
        return digest(lesson.id, length=12)
    return _line_name(rule.text, rule.scope) if isinstance(rule, Rule) else ""


def watch(rule: Rule | Lesson, check: Guard | None) -> Offer:
    """A rule for every project has its watch in every project. None drops it."""
    scope = rule.scope if isinstance(rule, Rule) else rule.target
    return Offer(name_for(rule), "global_watch" if scope == GLOBAL else "watch", {"check": check})


def examined(rules: Iterable[Rule]) -> Offer:
    keys = sorted(map(_wording, rules))
    return Offer(item_id("k", *keys), "examined", {"rules": keys})


def _line_name(text: str, scope: str) -> str:
    return digest(statement_key(text), str(scope == GLOBAL), length=12)


def _wording(rule: Rule) -> str:
    return digest(statement_key(rule.text), length=10)
