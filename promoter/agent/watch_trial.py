"""The page on which a model sees what its watches flag, and may narrow or withdraw each, once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeVar

from promoter.agent.answers import Answers, Forms, clipped, read_answer, size_of
from promoter.agent.protocol import sections
from promoter.agent.watch_pages import PAGE_LIMIT, checked_watch
from promoter.conversations.guard_replay import past_occasions
from promoter.conversations.past_calls import PastOccasion
from promoter.following.rule_dates import written_at
from promoter.hosts.action import RAN
from promoter.lessons.guard import Guard
from promoter.lessons.lesson import GLOBAL
from promoter.rules.guard_matching import Check
from promoter.store import cache
from promoter.text.document import digest
from promoter.workspace.rule_context import in_full
from promoter.workspace.rules_in_force import Rule
from promoter.workspace.workspace import Workspace

_SAMPLES, _EARLIER_CALLS = 6, 10
FORMS: Forms = {"narrow": ({"check"}, set()), "withdraw": (set(), set())}
_T = TypeVar("_T")


class TrialPage:
    section, forms = "TRIAL OF WATCHES", FORMS

    def __init__(self) -> None:
        self.rules: dict[str, Rule] = {}
        self.records: list[dict[str, Any]] = []

    def text(self, earlier: Answers) -> str:
        return sections({self.section: self.records})

    def read(self, answer: str, earlier: Answers, is_partial: bool = False) -> Answers:
        given = read_answer(answer, self.forms, self.rules)
        for name in (name for name in given if "check" in given[name]):
            given[name]["check"] = checked_watch(name, given[name]["check"], self.rules[name])
        return given


def trial_pages(workspace: Workspace, watched: list[tuple[Rule, Guard]]) -> list[TrialPage]:
    """A watch that flags nothing needs no trial. The samples hold for a day, as a page must."""
    stamp = digest(workspace.today, repr([(rule.text, rule.scope, one) for rule, one in watched]))
    name = f"trial {workspace.project.root}"
    found = cache.remembered(workspace.context, name, stamp, lambda: _tried(workspace, watched))
    pages: list[TrialPage] = []
    for number, ((rule, check), tried) in enumerate(zip(watched, found), 1):
        if tried:
            words = clipped(in_full(workspace, rule), 500)
            record = {"id": f"t{number}", "rule": words, "check": check, **tried}
            if not pages or sum(map(size_of, [*pages[-1].records, record])) > PAGE_LIMIT:
                pages.append(TrialPage())
            pages[-1].records.append(record)
            pages[-1].rules[f"t{number}"] = rule
    return pages


def _tried(workspace: Workspace, watched: list[tuple[Rule, Guard]]) -> list[dict[str, Any]]:
    checks = {str(n): Check(one, rule.scope == GLOBAL) for n, (rule, one) in enumerate(watched)}
    _, found = past_occasions(workspace, checks) if checks else (0, {})
    tried: list[dict[str, Any]] = []
    for (rule, _), (key, check) in zip(watched, checks.items()):
        fired, written = [one for one in found[key] if one.fires], written_at(workspace, rule)
        shown = _spread([one for one in fired if one.call.at >= written] or fired)
        samples = [_sample(one, check) for one in shown]
        counts = {"occasions": len(found[key]), "breaches": len(fired)}
        tried.append({**counts, "samples": samples} if fired else {})
    return tried


def _spread(items: Sequence[_T]) -> list[_T]:
    count = min(_SAMPLES, len(items))
    return [items[index * len(items) // count] for index in range(count)]


def _sample(one: PastOccasion, check: Check) -> dict[str, Any]:
    sample: dict[str, Any] = {"call": clipped(one.call.shown(check, 200), 220)}
    if one.unmet:
        earlier = (
            clipped(call.shown(), 130) + f" ({outcome})" * (outcome != RAN)
            for call, outcome in reversed(one.earlier)
            if not call.subject.startswith(("git status", "git diff", "git log", "ls ", "cat "))
        )
        sample["missing"] = [" or ".join(check.needs[index][1]) for index in one.unmet]
        sample["earlier"] = [*dict.fromkeys(earlier)][:_EARLIER_CALLS][::-1]
    return sample
