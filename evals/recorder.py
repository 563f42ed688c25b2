"""Records replies: through any command that answers a prompt, or by export and import."""

from __future__ import annotations

import subprocess
from collections.abc import Callable
from pathlib import Path

from evals import direct_route, modes, recordings
from evals.recordings import Question, Recording
from evals.stage import Stage

Answerer = Callable[[str], "str | None"]


def record(stage: Stage, folder: Path, again: bool, model: str, answerer: Answerer) -> str:
    """Keeps the replies that are still fresh, and asks for the others. Says how it went."""
    name, known = stage.scenario.name, recordings.load(folder, stage.scenario.name)
    kept = known.replies if known and not again else {}
    replies: dict[str, str] = {}

    def answer(question: Question) -> str | None:
        if reply := kept.get(question.digest) or answerer(question.text):
            replies[question.digest] = reply
        return reply

    if stage.scenario.verb == "remember":
        conversation, seen = modes.play(stage, lambda shown: answer(shown.question))
        if not seen:
            raise SystemExit(f"{name}: nothing reached the model: {conversation.reply}")
        unanswered = None if replies else seen[0].question
    else:
        unanswered = direct_route.play(stage, answer).unanswered
    if replies and replies != kept:
        recordings.save(folder, name, Recording(model, replies))
    if unanswered:
        return f"{name}: waits for the reply to {unanswered.digest}"
    return f"{name}: {'up to date' if replies == kept else 'recorded'}"


def by_command(command: str) -> Answerer:
    def answer(prompt: str) -> str:
        done = subprocess.run(
            command, shell=True, input=prompt, capture_output=True, encoding="utf-8"
        )
        return "" if done.returncode else done.stdout

    return answer


def through_files(exchange: Path, takes_replies: bool) -> Answerer:
    """Files are named by hash, since a scenario's name would give its answer away."""
    exchange.mkdir(parents=True, exist_ok=True)

    def answer(prompt: str) -> str | None:
        reply = exchange / f"{recordings.digest_of(prompt)}.reply"
        if takes_replies and reply.exists():
            return reply.read_text("utf-8")
        reply.with_suffix(".prompt").write_text(prompt, "utf-8")
        return None

    return answer
