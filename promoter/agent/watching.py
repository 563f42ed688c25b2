"""The last pages of a run: watches for the rules that no model has looked at, and their trial."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from promoter.agent.answers import Answers
from promoter.agent.protocol import Page
from promoter.agent.salvage import REFUSED
from promoter.agent.watch_pages import watch_pages
from promoter.agent.watch_trial import TrialPage, trial_pages
from promoter.conversations.common_commands import commonly_used
from promoter.lessons.guard import Guard
from promoter.store import gate
from promoter.store.offers import Offer
from promoter.workspace import guards, watches
from promoter.workspace.rules_in_force import Rule
from promoter.workspace.workspace import Workspace


class Settled(NamedTuple):
    """`check` is None if no call shows the rule."""

    rule: Rule
    check: Guard | None


class Watching:
    """The `answers` that its methods take are those to its own pages, as far as they go."""

    def __init__(self, workspace: Workspace, rules: Sequence[Rule]) -> None:
        self._workspace = workspace
        may_write = rules and gate.answer(workspace.context, "changes_setting") == "yes"
        due = _rules_needing_a_watch(workspace, rules) if may_write else []
        used = commonly_used(workspace) if due else []
        self._pages = watch_pages(workspace, due, used) if used else []

    def pages(self, answers: list[Answers]) -> list[Page]:
        return [*self._pages, *self._trials(answers)]

    def offers(self, answers: list[Answers]) -> list[Offer]:
        return watches_in_force(self.settled(answers))

    def settled(self, answers: list[Answers]) -> list[Settled]:
        """Nothing unless every page is answered, since no watch is kept untried."""
        if len(answers) < len(self.pages(answers)):
            return []
        checks = {rule.where: check for rule, check in self._watched(answers)}
        unsettled = set()
        asked = [page.rules for page in self._pages] + [one.rules for one in self._trials(answers)]
        for rules, given in zip(asked, answers):
            for name, decision in ((name, one) for name, one in given.items() if name in rules):
                if decision["do"] in ("withdraw", REFUSED):
                    checks.pop(rules[name].where, None)
                if decision["do"] == REFUSED:
                    unsettled.add(rules[name].where)
                elif decision["do"] == "narrow":
                    checks[rules[name].where] = decision["check"]
        rules_seen = {one.where: one for page in self._pages for one in page.rules.values()}
        return [
            Settled(one, checks.get(at)) for at, one in rules_seen.items() if at not in unsettled
        ]

    def _watched(self, answers: list[Answers]) -> list[tuple[Rule, Guard]]:
        return [
            (page.rules[name], decision["check"])
            for page, given in zip(self._pages, answers)
            for name, decision in given.items()
            if decision["do"] == "watch"
        ]

    def _trials(self, answers: list[Answers]) -> list[TrialPage]:
        watched = self._watched(answers) if len(answers) >= len(self._pages) else []
        return trial_pages(self._workspace, watched) if watched else []


def watches_in_force(settled: Sequence[Settled]) -> list[Offer]:
    in_force = [one for one in settled if not one.rule.is_only_offered]
    written = (watches.watch(one.rule, one.check) for one in in_force if one.check)
    return [*written, watches.examined(one.rule for one in in_force)] if in_force else []


def with_their_checks(offers: Sequence[Offer], settled: Sequence[Settled]) -> list[Offer]:
    """An offered rule holds its check until it is kept."""
    checks = {one.rule.where: one.check for one in settled}
    return [
        one._replace(facts={**one.facts, "check": checks[one.id]}) if one.id in checks else one
        for one in offers
    ]


def news_of(offers: Sequence[Offer]) -> list[str]:
    count = sum(offer.kind != "examined" for offer in offers)
    rules = "1 more rule is" if count == 1 else f"{count} more rules are"
    return [f"{rules} now counted. `promote-memory status` shows what is followed."] * bool(count)


def _rules_needing_a_watch(workspace: Workspace, rules: Sequence[Rule]) -> list[Rule]:
    """A watch that the user dropped stays dropped, and a guard counts already."""
    known = watches.Watches(workspace)
    settled = {*known.by_name, *map(watches.name_for, guards.guarded(workspace))}
    by_name = {watches.name_for(rule): rule for rule in rules if not known.was_examined(rule)}
    return [rule for name, rule in by_name.items() if name not in settled]
