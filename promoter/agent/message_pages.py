"""The pages on which the agent reads what the user typed, and the checks on its quotations."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from promoter.agent.answers import (
    FLAGS,
    BadAnswer,
    Forms,
    check_grounded,
    clipped,
    fitting,
    read_answer,
    size_of,
)
from promoter.agent.protocol import END, Answers, sections
from promoter.agent.rule_cards import nearest_rules, worded_cards
from promoter.promotion.heard_rules import HeardRule, waiting_rules
from promoter.review.typed_messages import TypedMessage
from promoter.text.inert import printable, without_host_tags
from promoter.text.secrets import MASK
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.workspace import Workspace

FORMS: Forms = {
    "rule": ({"title", "rule", "quote"}, {"reverses", *FLAGS}),
    "again": ({"of", "quote"}, set()),
}
MESSAGES_A_RUN = 200
_MOST_ON_A_PAGE = 70
_MESSAGES_LIMIT, _HEARD_LIMIT, _RULES_LIMIT = 15_000, 6_000, 7_000
# A long message states its rule at the start or, after pasted text, at the end.
_HEAD, _TAIL = 500, 300
# A second rule in message m7 goes by m7+.
SECOND = "+"
Card = dict[str, Any]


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

    def card(self, name: str) -> Card:
        message = self.by_name[name]
        card = {"id": name, "in": self._conversations[message.conversation], "on": message.at[:10]}
        if message.call:
            about = "approved" if message.kind == "approval" else "rejected"
            card[about] = clipped(message.call, 160)
        text = plain_text(message.text)
        is_long = len(text) > _HEAD + _TAIL + 20
        return {**card, "text": f"{text[:_HEAD]} [cut] {text[-_TAIL:]}" if is_long else text}


class MessagePage:
    section, forms = "MESSAGES", FORMS

    def __init__(self, messages: Messages, names: Sequence[str]) -> None:
        self._messages = messages
        self._gone = {name for name in names if name not in messages.by_name}
        self.names = [name for name in names if name in messages.by_name]

    def text(self, earlier: Answers) -> str:
        messages = self._messages
        cards = [messages.card(name) for name in self.names]
        waiting = [
            {"id": handle, "rule": clipped(f"{heard.title}: {heard.rule}", 240)}
            for handle, heard in messages.waiting.items()
        ]
        heard = fitting(worded_cards(earlier, "rule"), _HEARD_LIMIT)
        left = _HEARD_LIMIT - sum(map(size_of, heard))
        in_force = list(messages.in_force.values())
        return sections(
            {
                "MESSAGES": cards,
                "HEARD": [*nearest_rules([], waiting, cards, left), *heard],
                "RULES IN FORCE": nearest_rules(
                    in_force, worded_cards(earlier, "promote"), cards, _RULES_LIMIT
                ),
            }
        )

    def read(self, answer: str, earlier: Answers, is_partial: bool = False) -> Answers:
        messages = self._messages
        shown = [name + end for name in (*self.names, *self._gone) for end in ("", SECOND)]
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
                check_grounded(name, wording, " ".join(f"{m.text} {m.call}" for m in sources))
        return given


def paged(messages: Messages) -> list[list[str]]:
    pages: list[list[str]] = []
    left = 0
    for name in messages.by_name:
        size = size_of(messages.card(name))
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
