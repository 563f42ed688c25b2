"""Records replies: through any command that answers a prompt, or by export and import."""

from __future__ import annotations

import subprocess
from pathlib import Path

from evals import modes, recordings
from evals.recordings import Recording
from evals.rig.api import Request
from evals.stage import Stage


def unanswered_prompt(stage: Stage, folder: Path, again: bool) -> str:
    """What the host sends for this scenario, if that needs a new recording."""
    seen: list[recordings.Shown] = []

    def script(request: Request) -> str:
        seen.append(recordings.Shown(stage, request))
        return "Noted."

    conversation = modes.converse(stage, script)
    if not seen:
        raise SystemExit(f"{stage.scenario.name}: nothing reached the model: {conversation.reply}")
    known = recordings.load(folder, stage.scenario.name)
    is_fresh = known and known.shown == seen[0].digest and not again
    return seen[0].text if seen[0].needs_an_answer and not is_fresh else ""


def by_command(prompts: dict[str, str], command: str, model: str, folder: Path) -> None:
    replies: dict[str, str] = {}
    for name, prompt in prompts.items():
        if prompt not in replies:
            done = subprocess.run(
                command, shell=True, input=prompt, capture_output=True, encoding="utf-8"
            )
            if done.returncode or not done.stdout.strip():
                raise SystemExit(f"{name}: `{command}` gave no answer: {done.stderr}")
            replies[prompt] = done.stdout
        recordings.save(
            folder, name, Recording(model, recordings.digest_of(prompt), replies[prompt])
        )
        print(f"Recorded {name}")


def export(prompts: dict[str, str], exchange: Path) -> None:
    """Files are named by hash, since a scenario's name would give its answer away."""
    exchange.mkdir(parents=True, exist_ok=True)
    for prompt in prompts.values():
        (exchange / f"{recordings.digest_of(prompt)}.prompt").write_text(prompt, "utf-8")
    print(f"Wrote {len(set(prompts.values()))} prompts. Put each answer beside it, as NAME.reply.")


def import_replies(prompts: dict[str, str], exchange: Path, model: str, folder: Path) -> None:
    for name, prompt in prompts.items():
        reply = exchange / f"{recordings.digest_of(prompt)}.reply"
        if reply.exists():
            recordings.save(folder, name, Recording(model, reply.stem, reply.read_text("utf-8")))
        print(f"Recorded {name}" if reply.exists() else f"{name}: there is no {reply}")
