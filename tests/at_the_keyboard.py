"""Plays the mod: a person who types commands and presses keys, and a model that gets the pages."""

import contextlib
import io
import json
import sys
from unittest import mock

from promoter.cli import main
from tests.talking import say


def run_mod(stdin):
    out, err = io.StringIO(), io.StringIO()
    feed = mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
    with feed, contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main(["mod"])
    assert "fault in promote-memory" not in out.getvalue() + err.getvalue(), out.getvalue()
    return status, out.getvalue(), err.getvalue()


def cards_in(prompt):
    page = prompt.partition("\n\nYou replied:")[0]
    return [json.loads(line) for line in page.split("\n") if line.startswith('{"')]


def rules_from(prompt):
    """A model that takes every message that starts with "no, " as a rule."""
    said = [card for card in cards_in(prompt) if "id" in card and "text" in card]
    rules = {card["id"]: card["text"][4:] for card in said if card["text"].startswith("no, ")}
    return [
        {"id": name, "do": "rule", "title": rule[:12], "rule": rule, "quote": rule}
        for name, rule in rules.items()
    ]


class Keyboard:
    def __init__(self, world):
        self.world, self.step, self.asked = world, {}, []

    def send(self, state=None, **event):
        state = state or self.step.get("state")
        message = {"project": str(self.world.root), "state": state, "event": event}
        status, out, err = run_mod(json.dumps(message))
        assert status == 0, err
        self.step = json.loads(out)
        if "ask" in self.step:
            self.asked.append(self.step["ask"])
        return self

    def type(self, words="", command="promote-memory"):
        self.step = {}
        return self.send(do="typed", command=command, words=words)

    def reply(self, decisions):
        text = decisions if isinstance(decisions, str) else json.dumps({"decisions": decisions})
        return self.send(do="replied", reply={"isAnswered": True, "text": text})

    def fail(self, **reply):
        return self.send(do="replied", reply={"isAnswered": False, **reply})

    def answer_all(self, model=rules_from):
        while "ask" in self.step:
            self.reply(model(self.prompt))
        return self

    def press(self, keys):
        for key in keys:
            self.send(do="pressed", key=key)
        return self

    def enter(self, text):
        return self.send(do="pressed", key="Enter", text=text)

    def end_turn(self, conversation="a", since="2026-01-01"):
        transcript = str(self.world.memory.parent / f"{conversation}.jsonl")
        return self.send(do="turn", transcript=transcript, conversation=conversation, since=since)

    def choose(self, key):
        return self.send(self.step["row"]["state"], do="chose", key=key)

    def hear(self, *rules):
        """Each rule is said once, and the pane opens on them, in this order."""
        say(self.world, "a", "03-02", *(f"no, {rule}" for rule in reversed(rules)))
        return self.type().answer_all()

    @property
    def prompt(self):
        return self.step["ask"]["prompt"]

    @property
    def said(self):
        return self.step["say"]

    @property
    def row(self):
        return self.step.get("row", {}).get("text")

    @property
    def keys(self):
        return "".join(one["key"] for one in self.step["pane"]["keys"])

    @property
    def screen(self):
        return "\n".join(line["text"] for line in self.step["pane"]["lines"])

    @property
    def current(self):
        lines = self.step["pane"]["lines"]
        return next(line["text"] for line in lines if line["style"] == "strong")
