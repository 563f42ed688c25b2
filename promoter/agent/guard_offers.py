"""Guards that the agent proposes for rules that were broken though they load. None starts here."""

from __future__ import annotations

import shlex
from typing import Any, NamedTuple

from promoter.agent.answers import Answers, BadAnswer, clipped, read_answer
from promoter.agent.protocol import sections
from promoter.conversations.guard_replay import replay, replay_text
from promoter.editing.anchors import anchor_of_rule
from promoter.editing.line_change import subject_of
from promoter.following.rule_dates import written_at
from promoter.lessons import guard as guards
from promoter.lessons.guard import Guard
from promoter.lessons.guard_words import what_it_does
from promoter.lessons.lesson import GLOBAL
from promoter.review.outcomes import outcomes
from promoter.review.said_again import times_said_again
from promoter.rules.rule_wording import has_exceptions, sparing_what_it_prescribes
from promoter.store.offers import Offer, item_id
from promoter.store.plan import Reading
from promoter.text.document import digest
from promoter.text.secrets import masked
from promoter.workspace.guards import guarded
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.watches import name_for
from promoter.workspace.workspace import Workspace

FORMS: dict[str, tuple[set[str], set[str]]] = {
    "guard": ({"guard"}, set()),
    "hold": (set(), {"reason"}),
}
MOST_RULES = 5


class Broken(NamedTuple):
    """`name` is what the `guard` verb takes."""

    name: str
    rule: Rule
    said_again: int
    failed_again: int

    @property
    def reading(self) -> Reading:
        """It is offered once, and again only when it has been broken again."""
        times = f"{self.said_again} {self.failed_again}"
        return Reading(digest("guard", self.rule.text, times))


def subject_of_rule(workspace: Workspace, rule: Rule) -> str:
    if rule.lesson:
        return rule.lesson.id
    return subject_of(rule.file, workspace.files.text(rule.file).split("\n")[rule.line - 1])


def broken_rules(workspace: Workspace, pending: list[Reading]) -> dict[str, Broken]:
    """With no guard yet, worst first. `pending` are the readings of a run that has not landed."""
    counts = {subject: len(times) for subject, times in times_said_again(workspace).items()}
    for subject, _ in {(one.repeats, one.conversation) for one in pending if one.repeats}:
        counts[subject] = counts.get(subject, 0) + 1
    live = workspace.live_lessons
    failures = {name: outcome.since for name, outcome in outcomes(workspace, live).items()}
    if not (counts or any(failures.values())):
        return {}
    has_guard = set(map(name_for, guarded(workspace)))
    found = []
    for rule in rules_in_force(workspace.lines):
        subject = subject_of_rule(workspace, rule)
        one = Broken(
            rule.short_where or rule.where, rule, counts.get(subject, 0), failures.get(subject, 0)
        )
        if (one.said_again or one.failed_again) and name_for(rule) not in has_guard:
            found.append(one)
    found.sort(key=lambda one: -one.said_again - one.failed_again)
    return {one.name: one for one in found}


class GuardPage:
    section, forms = "BROKEN RULES", FORMS

    def __init__(self, broken: list[Broken]) -> None:
        self.broken = {one.name: one for one in broken[:MOST_RULES]}

    def text(self, earlier: Answers) -> str:
        return sections({self.section: [_record(one) for one in self.broken.values()]})

    def read(self, answer: str, earlier: Answers, is_partial: bool = False) -> Answers:
        given = read_answer(answer, FORMS, self.broken)
        for name in (name for name in given if "guard" in given[name]):
            given[name]["guard"] = checked_guard(self.broken[name], given[name]["guard"])
        return given


def checked_guard(broken: Broken, given: object) -> Guard:
    try:
        guard = guards.checked(given)
    except ValueError as error:
        raise BadAnswer(f"the guard of {broken.name} is wrong: {error}") from error
    if any(masked(flag) != flag for flag in guards.as_flags(guard)):
        raise BadAnswer(f"the guard of {broken.name} holds a secret")
    guard = sparing_what_it_prescribes(guard, broken.rule.text)
    # Most false fires come from rules with exceptions, so such a rule never denies.
    is_too_strict = has_exceptions(broken.rule.text) and not guard.get("remind")
    return {**guard, "ask": True} if is_too_strict else guard


class GuardOffer(NamedTuple):
    """`text` is for a report that no pane follows."""

    offer: Offer
    text: str


def offer_of(workspace: Workspace, broken: Broken, guard: Guard) -> GuardOffer:
    rule = broken.rule
    tried = replay_text(replay(workspace, guard, rule.scope == GLOBAL, written_at(workspace, rule)))
    anchor = anchor_of_rule(workspace, rule)
    facts = {"rule": anchor._asdict(), "guard": guard, "replay": tried}
    command = shlex.join(["promote-memory", "guard", broken.name, *guards.as_flags(guard)])
    text = (
        f'"{rule.text}" loads, and is still broken. The guard on offer {what_it_does(guard)}.\n'
        f"{tried}\nTo start it: {command}"
    )
    return GuardOffer(Offer(item_id("g", anchor.subject), "guard", facts), text)


def _record(broken: Broken) -> dict[str, Any]:
    counts = {"said_again": broken.said_again, "failed_again": broken.failed_again}
    record = {"id": broken.name, "rule": clipped(broken.rule.text, 400)}
    return {**record, **{key: count for key, count in counts.items() if count}}
