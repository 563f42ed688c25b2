"""The two questions about what the user just said, and the plan that files the answer."""

from __future__ import annotations

from contextlib import closing
from datetime import datetime
from typing import NamedTuple

from promoter.agent.answers import Answers, Forms, decisions_of
from promoter.agent.guard_offers import Broken, GuardPage, broken_rules
from promoter.agent.message_decisions import MessageDecisions
from promoter.agent.message_pages import SECOND, MessagePage, Messages, RulesBudget, plain_text
from promoter.agent.protocol import sections
from promoter.conversations.message_places import RESENT_WITHIN_SECONDS
from promoter.conversations.typed_messages import TypedMessage
from promoter.lessons.quotation import Quotation, minute_of
from promoter.promotion.heard_rules import only_filed
from promoter.promotion.waiting_rules import HeardRule
from promoter.rules.repeats import says_the_same
from promoter.store.history import History
from promoter.store.plan import PASSED_OVER, Plan
from promoter.workspace.rules_in_force import Rule
from promoter.workspace.workspace import Workspace

# One message is near to fewer rules than a run's page is.
_ROOM = RulesBudget(heard=3_000, in_force=4_500)
_SHORTEST = 4
_SORTING_FORMS: Forms = {"look": (set(), set())}


def may_teach(message: TypedMessage) -> bool:
    """Not "ok" or "1, 3". Three Chinese characters can be a rule."""
    text = message.text.strip()
    return any(map(str.isalpha, text)) and (len(text) >= _SHORTEST or not text.isascii())


class SortingPage:
    section, forms = "SORTING", _SORTING_FORMS

    def __init__(self, messages: Messages) -> None:
        self._messages = messages

    def text(self, earlier: Answers) -> str:
        records = map(self._messages.record, self._messages.by_name)
        short = [{key: one[key] for key in one if key not in ("in", "on")} for one in records]
        return sections({self.section: short})

    def read(self, answer: str, earlier: Answers, is_partial: bool = False) -> Answers:
        """It only chooses what the second question sees, so a decision of any shape will do."""
        named = {str(one.get("id")) for one in decisions_of(answer)}
        return {name: {"do": "look"} for name in self._messages.by_name if name in named}


def numbered(workspace: Workspace, found: list[TypedMessage]) -> Messages:
    return Messages(workspace, [message.id for message in found], found)


def wording_page(messages: Messages) -> MessagePage:
    return MessagePage(messages, list(messages.by_name), _ROOM)


class Noticed(NamedTuple):
    """`again` are the waiting rules that have now been taught twice, and `broken` loaded ones."""

    plan: Plan
    again: list[HeardRule]
    broken: list[Rule]


def noticed(messages: Messages, answers: Answers) -> Noticed:
    """Only a message that leads to an entry counts as read, so a run can still catch the others."""
    workspace = messages.workspace
    answers = _not_yet_recorded(messages, answers)
    filed = {
        name.rstrip(SECOND): None
        for name, one in answers.items()
        if one.get("of") not in messages.in_force
    }
    message_decisions = MessageDecisions(messages, list(filed), answers)
    rules = list(message_decisions.rules.values())
    plan = only_filed(workspace, rules, message_decisions.reversed_entries).plan
    readings = tuple(
        one._replace(message=_repeat_id(one.message)) if one.repeats else one
        for one in message_decisions.readings
    )
    again = [
        rule
        for rule in rules
        if rule.entry and rule.was_taught_twice and not rule._replace(quotes=[]).was_taught_twice
    ]
    plan = plan._replace(verb="notice", readings=readings, undo=PASSED_OVER)
    return Noticed(plan, again, message_decisions.said_again)


def guard_page(workspace: Workspace, rule_text: str) -> GuardPage | None:
    """For a loaded rule that was just said again."""
    if not workspace.settings["hooks"]["guards"]:
        return None
    found: list[Broken] = list(broken_rules(workspace, []).values())
    read = _read(workspace)
    new = [one for one in found if one.rule.text == rule_text and one.reading.message not in read]
    return GuardPage(new[:1]) if new else None


def _not_yet_recorded(messages: Messages, answers: Answers) -> Answers:
    """While the model answered, a run may have read the message, or a session filed its rule."""
    read = _read(messages.workspace)
    known = {handle: rule.rule for handle, rule in messages.waiting.items()}
    quotations = [one for rule in messages.waiting.values() for one in rule.all_quotes]
    news: Answers = {}
    for name, one in answers.items():
        message = messages.message(name)
        if message.id in read or any(_was_resent(message, one) for one in quotations):
            continue
        twins = (of for of, rule in known.items() if says_the_same(one.get("rule", ""), rule))
        twin = None if "reverses" in one else next(twins, None)
        again = {key: value for key, value in one.items() if key in ("quote", "up_front")}
        news[name] = {"do": "again", "of": twin, **again} if twin else one
    return news


def _was_resent(message: TypedMessage, earlier: Quotation) -> bool:
    """The same words sent to a new conversation minutes later count as said once."""
    if not (earlier.at and earlier.text and earlier.text in plain_text(message.text)):
        return False
    waited = datetime.fromisoformat(minute_of(message.at)) - datetime.fromisoformat(earlier.at)
    return abs(waited.total_seconds()) <= RESENT_WITHIN_SECONDS


def _read(workspace: Workspace) -> set[str]:
    with closing(History(workspace.context)) as history:
        return {reading.message for reading in history.readings(workspace.project_id)}


def _repeat_id(message_id: str) -> str:
    return f"repeat {message_id}"
