"""Rules that the user said and that do not load yet, and fixes drafted for recurring failures."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from promoter.editing.anchors import Anchor, anchor_of_rule, found_again
from promoter.editing.proposed_changes import Change
from promoter.editing.rewording import check_length
from promoter.inbox.conflicts import removal_of
from promoter.inbox.item import Action, Item, Side
from promoter.inbox.places import side_of, target_name
from promoter.inbox.prepared_watches import watches_prepared_for
from promoter.journal.entry import Entry
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Scope
from promoter.lessons.quotation import quotations_in
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Decision, Selection
from promoter.promotion.waiting_rules import rule_item_id, waiting_rules
from promoter.refusal import Refusal
from promoter.rules.repeats import says_the_same
from promoter.store.plan import Plan
from promoter.text.inert import as_typed, inert
from promoter.workspace.rules_in_force import Rule, conflict_with, offered_rule, rules_that_may_load
from promoter.workspace.workspace import Workspace

Draft = dict[str, Any]


def heard(workspace: Workspace, only: str) -> Iterator[Item]:
    """Those said most often first, and then the latest."""
    waiting = [
        (rule, rule.entry)
        for rule in waiting_rules(workspace).values()
        if rule.entry and only in ("", rule_item_id(rule.entry)) and rule.is_worth_an_offer
        if rule.entry.status == "heard" or rule.entry.handle not in workspace.holds
    ]
    waiting.sort(key=lambda pair: (pair[0].conversations, pair[0].last_said), reverse=True)
    in_force = rules_that_may_load(workspace.lines) if waiting else []
    for rule, entry in waiting:
        if any(says_the_same(rule.rule, one.claim) for one in in_force if not one.is_deferred):
            continue
        times = "once" if rule.conversations == 1 else f"in {rule.conversations} conversations"
        item = Item(
            rule_item_id(entry),
            "rule",
            f"Said {times}",
            as_typed(rule.rule),
            [f"You said, {one.shown}" for one in quotations_in(entry) if one.text],
            _ways_to_keep(partial(kept, workspace, [entry], ())),
            target_name(workspace, PROJECT),
            as_typed(rule.rule),
            rule.suggests or "",
            condition=as_typed(rule.title),
        )
        rival = _rival(workspace, item, rule.against, in_force)
        yield _as_conflict(workspace, item, entry, rival) if rival else item


def fixes(workspace: Workspace, only: str) -> Iterator[Item]:
    for offer in workspace.offers("fix", only):
        draft, fields = offer.facts, offer.facts["fields"]
        if any(entry.first("signature") == fields["signature"] for entry in workspace.entries):
            continue
        yield Item(
            offer.id,
            "fix",
            "Keeps failing",
            as_typed(fields["solution"]),
            [f"It failed with: {fields['signature']}", f"Cause: {as_typed(fields['cause'])}"],
            _ways_to_keep(partial(kept, workspace, (), [draft])),
            target_name(workspace, PROJECT),
            as_typed(fields["solution"]),
            condition=as_typed(draft["title"]),
        )


def kept_together(workspace: Workspace, ids: Sequence[str], drafts: Sequence[Draft]) -> Plan:
    """Several in one run. An id is an item's, or in an offer of format 2 an entry's."""
    entries = (rule.entry for rule in waiting_rules(workspace).values() if rule.entry)
    wanted = [entry for entry in entries if {rule_item_id(entry), entry.id} & {*ids}]
    open_fixes = {item.id for item in fixes(workspace, "")} & {*ids}
    drafts = [*drafts, *(one.facts for one in workspace.offers("fix") if one.id in open_fixes)]
    if not (wanted or drafts):
        return Plan("inbox", messages=("Those are decided already.",))
    return kept(workspace, wanted, drafts, PROJECT, "", is_whole=False)


def kept(
    workspace: Workspace,
    entries: Sequence[Entry],
    drafts: Sequence[Draft],
    target: Scope,
    wording: str,
    first: Sequence[Change] = (),
    is_whole: bool = True,
) -> Plan:
    """Files the drafts and promotes all. With `is_whole`, it is refused unless all will load."""
    from promoter.editing.filing import Filing
    from promoter.journal.composing import NewEntry

    check_length("", wording)
    new = [NewEntry("error", one["title"], one["fields"]) for one in drafts]
    filing = Filing(workspace, new, "heard")
    filing.changes.messages.clear()
    after = filing.workspace_after() if drafts else workspace
    words = {(e.file, e.name): (e.first("context"), e.title) for e in entries}
    words.update({(e.file, e.name): (e.title, e.first("solution")) for e in filing.subjects})
    decisions = {
        group.name: Decision("promote", said[0], wording.strip() or said[1])
        for group in after.groups()
        for member in group.members
        if (said := words.get((member.entry.file, member.entry.name)))
    }
    names = list(decisions)
    flag = {PROJECT: "to_local", GLOBAL: "to_global", TEAM: "to_team"}[target]
    promotion = Promotion(after, Selection(names, **{flag: names}), decisions, first=first)
    verdicts = {
        v.group: v
        for v in promotion.judge.verdicts.values()
        if (v.entry.file, v.entry.name) in words
    }
    said_of_each = []
    for verdict in verdicts.values():
        if verdict.lesson and not is_whole:
            said_of_each.append(f"Promoted: {as_typed(verdict.lesson)}")
        elif verdict.lesson:
            where = target_name(workspace, target)
            said_of_each.append(f'Kept in {where}: "{as_typed(verdict.lesson)}"')
        elif is_whole:
            hint = "/tidy-memory makes room, and `promote-memory status` shows what loads."
            raise Refusal(f"It would not load: {verdict.reason}", hint, "over_budget")
        else:
            said_of_each.append(f'Not kept, "{verdict.entry.title}": {verdict.reason}')
    plan = filing.followed_by(promotion.plan()) if drafts else promotion.plan()
    offers = (*plan.offers, *watches_prepared_for(workspace, entries, plan, wording))
    messages = (*said_of_each, *plan.messages)
    return plan._replace(verb="inbox", verdicts=(), messages=messages, offers=offers)


def _ways_to_keep(keep: partial[Plan]) -> dict[str, Action]:
    return {
        "keep": Action("keep", partial(keep, PROJECT)),
        "reword": Action("reword", partial(keep, PROJECT)),
        "global": Action("every project", partial(keep, GLOBAL)),
        "team": Action("team", partial(keep, TEAM)),
    }


def _rival(
    workspace: Workspace, item: Item, against: Anchor | None, in_force: list[Rule]
) -> Anchor | None:
    """The loaded rule that it contradicts, as the model or else as code saw it."""
    if anchor := against and found_again(workspace, against):
        return anchor
    text = inert(item.text)
    clash = conflict_with(offered_rule(item.id, text), in_force)
    return anchor_of_rule(workspace, clash[0]) if clash else None


def _as_conflict(workspace: Workspace, item: Item, entry: Entry, rival: Anchor) -> Item:
    actions = {
        "second": Action("you chose the second rule", lambda _: Plan("inbox", messages=_STAYS))
    }
    if removal := removal_of(workspace, rival, f"you later said: {entry.title}"):
        plan = partial(kept, workspace, [entry], (), PROJECT, first=[removal])
        actions = {"first": Action("you chose the first rule", plan), **actions}
    return item._replace(
        kind="conflict",
        heading="What you said contradicts an existing rule",
        actions=actions,
        sides=(Side(item.text, "what you said"), side_of(workspace, rival)),
        where="",
        suggested="",
        condition="",
        shows_diff=True,
    )


_STAYS = ("The rule that loads stays as it is.",)
