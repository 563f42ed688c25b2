"""Plays the mod: carries events to `promote-memory mod`, and recorded replies to its requests."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from evals.recordings import Question
from evals.rig.api import text_in
from evals.stage import Stage


class Played(NamedTuple):
    """`unanswered` is the request at which it stopped, if it did not come to its end."""

    report: str
    asked: list[Question]
    unanswered: Question | None = None
    sent_back: str = ""


def play(stage: Stage, replies: Mapping[str, str]) -> Played:
    scenario = stage.scenario
    event: dict[str, Any] = {"do": "typed", "command": scenario.verb, "words": scenario.arguments}
    state, said, last_prompt = None, [], ""
    asked: list[Question] = []
    while True:
        message = {"project": str(stage.project), "state": state, "event": event}
        step = json.loads(stage.tool("mod", stdin=json.dumps(message)))
        state, request = step.get("state"), step.get("ask")
        said.append(step.get("say") or "")
        report = "\n".join(filter(None, said))
        if not request:
            return Played(report, asked)
        prompt = text_in(request["prompt"])
        if last_prompt and last_prompt in prompt:
            return Played(report, asked, sent_back=prompt.replace(last_prompt, "") or "the page")
        question, last_prompt = Question.of_request(stage, request), prompt
        if question.digest not in replies:
            return Played(report, asked, question)
        asked.append(question)
        text = question.with_real_ids(replies[question.digest])
        event = {"do": "replied", "reply": {"isAnswered": True, "text": text}}
