"""Plays the mod: carries events to `promote-memory mod`, and recorded replies to its requests."""

from __future__ import annotations

import json
from collections.abc import Callable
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


def play(stage: Stage, answer: Callable[[Question], str | None]) -> Played:
    """A scenario of noticing ends a turn in each conversation, and reports the rows."""
    scenario, played = stage.scenario, Played("", [])
    events = [{"do": "typed", "command": scenario.verb, "words": scenario.arguments}]
    if scenario.is_noticing:
        events = [
            {"do": "turn", "transcript": str(path), "conversation": path.stem, "since": ""}
            for path in stage.transcripts
        ]
    for event in events:
        played = _carried(stage, event, answer, played)
        if played.unanswered or played.sent_back:
            break
    return played


def _carried(
    stage: Stage, event: dict[str, Any], answer: Callable[[Question], str | None], so_far: Played
) -> Played:
    state, said, asked, last_prompt = None, [so_far.report], list(so_far.asked), ""
    while True:
        message = {"project": str(stage.project), "state": state, "event": event}
        step = json.loads(stage.tool("mod", stdin=json.dumps(message)))
        state, request = step.get("state"), step.get("ask")
        said.append(step.get("say") or step.get("row", {}).get("text"))
        report = "\n".join(filter(None, said))
        if not request:
            return Played(report, asked)
        prompt = text_in(request["prompt"])
        if last_prompt and last_prompt in prompt:
            return Played(report, asked, sent_back=prompt.replace(last_prompt, "") or "the page")
        question, last_prompt = Question.of_request(stage, request), prompt
        if not (reply := answer(question)):
            return Played(report, asked, question)
        asked.append(question)
        text = question.with_real_ids(reply)
        event = {"do": "replied", "reply": {"isAnswered": True, "text": text}}
