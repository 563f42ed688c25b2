"""The pages on which the agent reads what the user typed, and the checks on its quotations."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from promoter.agent.answers import (
    BOOLEANS,
    Answers,
    BadAnswer,
    Forms,
    check_grounded,
    clipped,
    fitting,
    read_answer,
    size_of,
)
from promoter.agent.protocol import END, sections
from promoter.agent.shown_rules import nearest_rules, worded_records
from promoter.conversations.typed_messages import TypedMessage
from promoter.lessons.quotation import minute_of
from promoter.promotion.waiting_rules import HeardRule, waiting_rules
from promoter.text import words
from promoter.text.inert import printable, without_host_tags
from promoter.text.resemblance import Resemblance
from promoter.text.secrets import MASK
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.workspace import Workspace

FORMS: Forms = {
    "rule": ({"title", "rule", "quote"}, {"reverses", *BOOLEANS}),
    "again": ({"of", "quote"}, {"up_front"}),
}
MESSAGES_A_RUN = 200
_MOST_ON_A_PAGE = 70
_MESSAGES_LIMIT, _EARLIER_LIMIT = 15_000, 1_200
_EXCERPT, _EARLIER_TEXT = 160, 140
_RESEMBLES = 0.3
# A long message states its rule at the start or, after pasted text, at the end.
_HEAD, _TAIL = 500, 300
# A second rule in message m7 goes by m7+.
SECOND = "+"
PageRecord = dict[str, Any]


class RulesBudget(NamedTuple):
    """The characters that a page gives to the rules that its messages may repeat."""

    heard: int = 5_000
    in_force: int = 7_000


class Messages:
    """One run's messages, as m1, m2 and so on, and the rules that they may repeat."""

    def __init__(self, workspace: Workspace, ids: Sequence[str], found: list[TypedMessage]) -> None:
        self.workspace = workspace
        numbers = {message_id: number for number, message_id in enumerate(ids, 1)}
        self.by_name = {f"m{numbers[message.id]}": message for message in found}
        conversations = dict.fromkeys(message.conversation for message in found)
        self._conversations = {name: f"c{n}" for n, name in enumerate(conversations, 1)}

    @cached_property
    def waiting(self) -> dict[str, HeardRule]:
        return waiting_rules(self.workspace)

    @cached_property
    def in_force(self) -> dict[str, Rule]:
        rules = rules_in_force(self.workspace.lines)
        return {rule.short_where or rule.where: rule for rule in rules}

    def message(self, name: str) -> TypedMessage:
        return self.by_name[name.rstrip(SECOND)]

    def record(self, name: str) -> PageRecord:
        message = self.by_name[name]
        conversation, minute = self._conversations[message.conversation], minute_of(message.at)
        record = {"id": name, "in": conversation, "on": minute}
        if message.call:
            about = "approved" if message.kind == "approval" else "rejected"
            record[about] = clipped(message.call, _EXCERPT)
        elif before := plain_text(message.before):
            record["after"] = before if len(before) <= _EXCERPT else f"…{before[-_EXCERPT:]}"
        text = plain_text(message.text)
        is_long = len(text) > _HEAD + _TAIL + 20
        return {**record, "text": f"{text[:_HEAD]} [cut] {text[-_TAIL:]}" if is_long else text}

    def alike_before(self, names: Sequence[str]) -> list[str]:
        """Those that come before these, and resemble one of them from another conversation."""
        order = list(self.by_name)
        conversations = [message.conversation for message in self.by_name.values()]
        first = order.index(names[0]) if names else 0
        scores: dict[str, float] = {}
        for index in map(order.index, names if first else ()):
            for score, other in self._resemblance.nearest(index, 3, _RESEMBLES, first.__gt__):
                if conversations[other] != conversations[index]:
                    scores[order[other]] = max(score, scores.get(order[other], 0))
        return sorted(scores, key=lambda name: -scores[name])

    @cached_property
    def _resemblance(self) -> Resemblance:
        terms = (words.terms(message.text[:_HEAD]) for message in self.by_name.values())
        return Resemblance([one if len(one) > 1 else frozenset() for one in terms])


class MessagePage:
    section, forms = "MESSAGES", FORMS

    def __init__(
        self, messages: Messages, names: Sequence[str], room: RulesBudget | None = None
    ) -> None:
        self._messages, self._room = messages, room or RulesBudget()
        self._gone = {name for name in names if name not in messages.by_name}
        self.names = [name for name in names if name in messages.by_name]

    def text(self, earlier: Answers) -> str:
        messages = self._messages
        records = [messages.record(name) for name in self.names]
        waiting = [
            {"id": handle, "rule": clipped(f"{heard.title}: {heard.rule}", 240)}
            for handle, heard in messages.waiting.items()
        ]
        heard = fitting(worded_records(earlier, "rule"), self._room.heard)
        left = self._room.heard - sum(map(size_of, heard))
        in_force = list(messages.in_force.values())
        return sections(
            {
                "MESSAGES": records,
                "EARLIER": self._earlier_records(earlier),
                "HEARD": [*nearest_rules([], waiting, records, left), *heard],
                "RULES IN FORCE": nearest_rules(
                    in_force, worded_records(earlier, "promote"), records, self._room.in_force
                ),
            }
        )

    def _earlier_records(self, earlier: Answers) -> list[PageRecord]:
        """A habit may show only on this page, and its first mentions should count too."""
        names = (name for name in self._messages.alike_before(self.names) if name not in earlier)
        records = (self._messages.record(name) for name in names)
        short = [
            {"id": one["id"], "in": one["in"], "text": one["text"][:_EARLIER_TEXT]}
            for one in records
        ]
        return fitting(short, _EARLIER_LIMIT)

    def read(self, answer: str, earlier: Answers, is_partial: bool = False) -> Answers:
        messages = self._messages
        shown = [name + end for name in (*self.names, *self._gone) for end in ("", SECOND)]
        shown += [record["id"] for record in self._earlier_records(earlier)]
        given = read_answer(answer, FORMS, shown)
        if gone := [name for name in given if name.rstrip(SECOND) in self._gone]:
            raise BadAnswer(f"the conversation of {gone[0]} was deleted meanwhile; leave it out")
        worded = (
            name for name, one in {**earlier, **given}.items() if one["do"] in ("rule", "promote")
        )
        known = {*worded, *messages.waiting, *messages.in_force}
        for name, decision in given.items():
            decision["quote"] = _verbatim(name, decision["quote"], messages.message(name).text)
            for key in ("of", "reverses"):
                if key in decision and (decision[key] not in known or decision[key] == name):
                    raise BadAnswer(f'"{key}" of {name} must be the id or `at` of another rule')
            if decision["do"] == "rule":
                repeats = (other for other in given if given[other].get("of") == name)
                sources = map(messages.message, (name, *repeats))
                wording = f"{decision['title']} {decision['rule']}"
                if MASK in wording:
                    raise BadAnswer(f"the wording of {name} holds {MASK}")
                evidence = (f"{one.text} {one.call} {one.before}" for one in sources)
                check_grounded(name, wording, " ".join(evidence))
        return given


def paged(messages: Messages) -> list[list[str]]:
    pages: list[list[str]] = []
    left = 0
    for name in messages.by_name:
        size = size_of(messages.record(name))
        if not pages or size > left or len(pages[-1]) == _MOST_ON_A_PAGE:
            pages.append([])
            left = _MESSAGES_LIMIT
        pages[-1].append(name)
        left -= size
    return pages


def plain_text(text: str) -> str:
    return without_host_tags(" ".join(printable(" ".join(text.split())).split())).replace(
        END, END.lower()
    )


def _verbatim(name: str, quote: str, text: str) -> str:
    """The user's own characters. A model may straighten an apostrophe, and nothing else."""
    quote, text = plain_text(quote), plain_text(text)
    start = text.replace("’", "'").find(quote.replace("’", "'"))
    if start < 0 or len(quote) < min(len(text), 4):
        raise BadAnswer(f"the quote of {name} is not in that message, word for word")
    return text[start : start + len(quote)]
