"""Rules that the user stated in conversations: filed as entries, and promoted if said twice."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from promoter.editing.filing import Filing
from promoter.journal.composing import NewEntry, compose
from promoter.journal.entry import Entry
from promoter.lessons.lesson import PROJECT, Lesson
from promoter.lessons.quotation import (
    SAID,
    SAID_AGAIN,
    SEPARATOR,
    Quotation,
    as_field,
    minute_of,
)
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Decision, Selection
from promoter.promotion.waiting_rules import HeardRule, rule_item_id
from promoter.rules.groups import Group
from promoter.store.offers import Offer, decided
from promoter.store.plan import Event, Plan
from promoter.text.document import Splice
from promoter.workspace.lesson_quotations import quotations_of
from promoter.workspace.workspace import Workspace

ORIGIN = "a conversation"
_MOST_QUOTES = 6


class Learned(NamedTuple):
    """`offered` are the rules that now wait for the user's decision, by the id of their item."""

    plan: Plan
    offered: dict[str, HeardRule]


def last_said(lesson: Lesson, workspace: Workspace) -> str:
    handles = {source.handle for source in lesson.sources}
    entries = [entry for entry in workspace.entries if entry.handle in handles]
    times = [quote.at for quote in quotations_of(lesson, workspace)]
    times = times or [entry.date for entry in entries if entry.date]
    return max([*(times or [minute_of(lesson.promoted)]), minute_of(lesson.reworded)])


def may_be_reversed(lesson: Lesson, workspace: Workspace) -> bool:
    """A message alone cannot retire a global, team, pinned, guarded or hand-edited lesson."""
    placement = workspace.lines.placement(lesson)
    return (
        lesson.target == PROJECT
        and not (lesson.pinned or lesson.guard)
        and not (placement and placement.is_edited)
        and not (placement and workspace.lines.target_of(lesson).attached(placement.row))
    )


def learned(
    workspace: Workspace,
    selection: Selection,
    decisions: dict[str, Decision],
    rules: Sequence[HeardRule],
    reversed_entries: Iterable[Entry],
    reversed_lessons: dict[str, str],
) -> Learned:
    """One plan for these rules and for the `decisions` on the journals' candidates."""
    filing, after, filed = _filed(workspace, rules, reversed_entries)
    decisions, offered = dict(decisions), {}
    for rule, entry, group in filed:
        if rule.was_taught_twice and not _waits_for_the_user(workspace, rule):
            decision = Decision("promote", rule.title, rule.rule, rule.suggests)
            decisions.setdefault(group.name, decision)
        elif not group.lesson and (rule.conversations > 1 or not rule.entry):
            offered[rule_item_id(entry)] = rule
    promotion = Promotion(after, selection, decisions, reversed_lessons=reversed_lessons)
    return _with_offers(filing.followed_by(promotion.plan()), offered)


def only_filed(
    workspace: Workspace, rules: Sequence[HeardRule], reversed_entries: Iterable[Entry]
) -> Learned:
    """It promotes nothing, not even what was taught twice, and offers only what is new."""
    filing, _, filed = _filed(workspace, rules, reversed_entries)
    new = {rule_item_id(entry): rule for rule, entry, _ in filed if not rule.entry}
    return _with_offers(filing.plan(), new)


def _filed(
    workspace: Workspace, rules: Sequence[HeardRule], reversed_entries: Iterable[Entry]
) -> tuple[Filing, Workspace, list[tuple[HeardRule, Entry, Group]]]:
    """The filing, the project after it, and where each rule stands then."""
    new = [rule for rule in rules if not rule.entry]
    filing = Filing(workspace, [_entry_for(rule) for rule in new], "heard")
    filing.changes.messages.clear()
    for rule in rules:
        if rule.entry:
            _add_new_quotations(filing, rule, rule.entry)
    for entry in reversed_entries:
        filing.changes.events.append(
            Event(entry.name, "closed", "you later said otherwise", handle=entry.handle)
        )
        filing.changes.mark(entry, "retired")
    after = filing.workspace_after()
    groups = {(m.entry.file, m.entry.name): (m.entry, g) for g in after.groups() for m in g.members}
    filed = [*zip(new, filing.subjects), *((rule, rule.entry) for rule in rules if rule.entry)]
    return filing, after, [(rule, *groups[entry.file, entry.name]) for rule, entry in filed]


def _add_new_quotations(filing: Filing, rule: HeardRule, entry: Entry) -> None:
    """New words bring a dropped rule back to the inbox, which a routine order should not."""
    latest = {one.conversation: one for one in sorted(rule.quotes, key=_corrections_last)}
    waits = _waits_for_the_user(filing.workspace, rule)
    if rule.was_taught_twice and not waits and SAID_AGAIN not in entry.fields:
        _add_repeat(filing, rule, entry)
    elif latest:
        is_news = waits or not rule._replace(quotes=[]).is_worth_an_offer
        quotes = [
            one if is_news and not (waits and one.is_up_front) else one._replace(text="")
            for one in sorted(latest.values())
        ]
        _add_quotes(filing, entry, quotes[-2:])


def _corrections_last(quote: Quotation) -> tuple[bool, str]:
    return not quote.is_up_front, quote.at


def _with_offers(plan: Plan, offered: dict[str, HeardRule]) -> Learned:
    offers = (*map(_offer, offered.items()), *plan.offers)
    plan = plan._replace(offers=offers, new_items=tuple(offer.id for offer in offers))
    return Learned(plan, {name: one for name, one in offered.items() if one.is_worth_an_offer})


def _waits_for_the_user(workspace: Workspace, rule: HeardRule) -> bool:
    """Saying it again does not promote a rule that they dropped, or that has a rival."""
    return bool(
        rule.against or (rule.entry and decided(rule_item_id(rule.entry)) in workspace.holds)
    )


def _offer(named: tuple[str, HeardRule]) -> Offer:
    name, rule = named
    against = rule.against and rule.against._asdict()
    return Offer(name, "heard", {"suggests": rule.suggests, "against": against})


def _entry_for(rule: HeardRule) -> NewEntry:
    first = rule.all_quotes[0]
    here = [quote for quote in rule.all_quotes if quote.conversation == first.conversation]
    if rule.against or not rule.was_taught_twice:  # A `said_again` field would qualify it.
        here = rule.all_quotes
    elsewhere = [quote for quote in rule.all_quotes if quote not in here]
    fields = {"context": rule.title, SAID: _joined(here), SAID_AGAIN: _joined(elsewhere)}
    fields.update(origin=ORIGIN, recurrence=str(rule.conversations) * bool(elsewhere))
    return NewEntry("rule", rule.rule, fields, "new" if elsewhere else "heard")


def _add_repeat(filing: Filing, rule: HeardRule, entry: Entry) -> None:
    fields = {SAID_AGAIN: _joined(rule.quotes), "recurrence": str(rule.conversations)}
    _, *lines = compose(entry.id, NewEntry("rule", "", fields), filing.workspace.vocabulary)
    for line in lines:
        filing.changes.add_line(entry, line)
    filing.changes.events.append(
        Event(entry.name, "heard", "you said it again", handle=entry.handle)
    )


def _add_quotes(filing: Filing, entry: Entry, new: list[Quotation]) -> None:
    """A further repeat changes no verdict, but its date decides a later reversal."""
    text, quotes = filing.workspace.files.text(entry.file), entry.first(SAID_AGAIN, SAID)
    start = text.find(quotes, max(text.find(f"## {entry.id} "), 0))
    if start >= 0:
        addition = SEPARATOR + as_field(new)
        filing.changes.splice(entry.file, [Splice(start + len(quotes), "", addition)])


def _joined(quotes: list[Quotation]) -> str:
    return as_field(sorted(quotes)[-_MOST_QUOTES:])
