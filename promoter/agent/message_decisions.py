"""Turns the agent's decisions on messages into new rules, repeats and reversals."""

from __future__ import annotations

from typing import Any

from promoter.agent.answers import Answers, suggestion_in
from promoter.agent.guard_offers import subject_of_rule
from promoter.agent.message_pages import Messages
from promoter.editing.anchors import anchor_of_rule
from promoter.journal.entry import Entry
from promoter.lessons.quotation import Quotation, quotation_of
from promoter.promotion import heard_rules
from promoter.promotion.waiting_rules import HeardRule
from promoter.store import gate
from promoter.store.plan import Reading
from promoter.text.inert import inert
from promoter.workspace.rules_in_force import Rule


class MessageDecisions:
    def __init__(self, messages: Messages, read: list[str], answers: Answers) -> None:
        self._messages, self._workspace = messages, messages.workspace
        self.rules: dict[str, HeardRule] = {}
        self.reversed_entries: list[Entry] = []
        self.reversed_lessons: dict[str, str] = {}
        self.remarks: list[str] = []
        self.said_again: list[Rule] = []
        self.count = len(read)
        self.readings = [self._reading(name) for name in read]
        for name, one in answers.items():
            if one["do"] == "rule":
                quotes = [self._quote(name, one)]
                self.rules[name] = HeardRule(
                    one["title"], one["rule"], quotes, suggests=suggestion_in(one)
                )
        for name, one in answers.items():
            if one["do"] == "again":
                self._said_again(name, one)
        heard = dict(self.rules)
        for name, one in answers.items():
            if "reverses" in one:
                self._keep_the_later_rule(name, heard[name], one["reverses"], heard)

    def _reading(self, name: str, repeats: str = "") -> Reading:
        message = self._messages.message(name)
        return Reading(message.id, message.conversation, message.at, repeats)

    def _quote(self, name: str, decision: dict[str, Any]) -> Quotation:
        message, is_up_front = self._messages.message(name), bool(decision.get("up_front"))
        return quotation_of(message.conversation, message.at, decision["quote"], is_up_front)

    def _said_again(self, name: str, decision: dict[str, Any]) -> None:
        messages, of = self._messages, decision["of"]
        if of in messages.waiting:
            self.rules.setdefault(of, messages.waiting[of]._replace(quotes=[]))
        if of in self.rules:
            self.rules[of].quotes.append(self._quote(name, decision))
        elif decision.get("up_front"):
            return  # Asking for a step beforehand does not show that Claude would have skipped it.
        elif (rule := messages.in_force.get(of)) and self._was_loaded(rule, name):
            self.said_again.append(rule)
            self.readings.append(self._reading(name, subject_of_rule(self._workspace, rule)))
            self.remarks.append(f'Said again though it loads: {of} "{rule.text}"')

    def _was_loaded(self, rule: Rule, name: str) -> bool:
        """Nothing tells when a line of the user's was written, so it is taken to be older."""
        return not rule.lesson or self._messages.message(name).at >= rule.lesson.promoted

    def _keep_the_later_rule(
        self, name: str, new: HeardRule, of: str, heard: dict[str, HeardRule]
    ) -> None:
        if other := heard.get(of) or self._messages.waiting.get(of):
            loser, lost = (of, other) if other.last_said <= new.last_said else (name, new)
            self._drop(loser, lost)
        elif rule := self._messages.in_force.get(of):
            self._reverse_loaded(name, new, of, rule)

    def _reverse_loaded(self, name: str, new: HeardRule, of: str, rule: Rule) -> None:
        lesson = rule.lesson
        may_retire = gate.answer(self._workspace.context, "changes_lesson") == "yes"
        if lesson and heard_rules.last_said(lesson, self._workspace) > new.last_said:
            self._drop(name, new)
        elif lesson and may_retire and heard_rules.may_be_reversed(lesson, self._workspace):
            self.reversed_lessons[lesson.id] = inert(f"you later said: {new.quotes[0].text}")
            self.remarks.append(
                f'Retired {lesson.id}, since you later said otherwise: "{rule.text}"'
            )
        else:
            # The two must not load side by side, so the new one is only offered.
            self.rules[name] = new._replace(against=anchor_of_rule(self._workspace, rule))
            way_out = f"promote-memory retire {lesson.id}" if lesson else "promote-memory inbox"
            how = "" if self._workspace.context.has_pane else f" To remove it: {way_out}"
            self.remarks.append(f'What you said later contradicts {of} "{rule.text}".{how}')

    def _drop(self, name: str, rule: HeardRule) -> None:
        self.rules.pop(name, None)
        if rule.entry and rule.entry not in self.reversed_entries:
            self.reversed_entries.append(rule.entry)
        self.remarks.append(f'Left out, since you later said otherwise: "{rule.rule}"')
