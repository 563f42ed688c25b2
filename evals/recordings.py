"""What a model was shown, and what it answered. Replies are stored as given, never mended."""

from __future__ import annotations

import hashlib
import json
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from evals.prompts import AGENT, read_prompt
from evals.rig.api import Request, text_in, tool_results
from evals.stage import Stage

FOLDER = Path(__file__).parent / "recordings"
_BRIEF = r"(?m)^(?:PLAN (\w+)|REPORT)\n(?s:.*?)^END OF BRIEF$"
_DECISIONS = "only the JSON array that you would pass to --decisions"
_ENTRIES = "only the lines that you would put between the END_OF_ENTRIES markers (or NOTHING)"


class Recording(NamedTuple):
    """`replies` has one for each page, by the digest of what was shown."""

    model: str
    replies: dict[str, str]


class Shown:
    """The prompt and brief in a request, with paths and ids that differ by run made constant."""

    def __init__(self, stage: Stage, request: Request) -> None:
        scenario = self.scenario = stage.scenario
        results = tool_results(request)
        brief = re.search(_BRIEF, results[-1] if results else text_in(request["messages"]))
        self.last_result = results[-1] if results else ""
        self.brief: str = brief[0] if brief else ""
        self.plan: str | None = brief[1] if brief else None
        file = AGENT if scenario.verb == "promote-memory" else f"commands/{scenario.verb}.md"
        self.prompt = read_prompt(stage.plugin / file).body
        lessons = dict.fromkeys(re.findall(r"\bL-[0-9a-f]{8}\b", self.brief))
        self._constants = {name: f"L-{n:08}" for n, name in enumerate(lessons, 1)}
        self._constants[str(stage.home.path)] = "/home/user"
        self._project = str(stage.project)

    @property
    def needs_an_answer(self) -> bool:
        return bool(self.plan) or (self.scenario.verb == "remember" and not self.last_result)

    @property
    def text(self) -> str:
        brief = self.brief.replace(f"PLAN {self.plan}", "PLAN 0123456789")
        if self.scenario.verb == "promote-memory":
            text = f"{self.prompt}\n\n{brief}"
        else:
            text = re.sub(r"(?s)```!\n.*?```", lambda _: brief, self.prompt)
            text = text.replace("$ARGUMENTS", self.scenario.arguments)
            text = f"{setting(self.scenario.today, self.scenario.conversation)}\n\n{text}"
        text = text.replace("${CLAUDE_PROJECT_DIR}", self._project)
        for real, constant in self._constants.items():
            text = text.replace(real, constant)
        wanted = _ENTRIES if self.scenario.verb == "remember" else _DECISIONS
        return f"{text}\n\n---\nYou cannot make the call from here. Reply with {wanted}.\n"

    @property
    def digest(self) -> str:
        return digest_of(self.text)

    def command(self, reply: str) -> str:
        """The tool call that carries a recorded reply."""
        reply = re.sub(r"\A```\w*\n|\n```\Z", "", reply.strip())
        for real, constant in self._constants.items():
            reply = reply.replace(constant, real)
        if self.scenario.verb == "remember":
            add = "promote-memory add" + " --promote" * bool(self.scenario.arguments)
            return (
                "" if reply == "NOTHING" else f"{add} <<'END_OF_ENTRIES'\n{reply}\nEND_OF_ENTRIES"
            )
        verb = "apply" if self.scenario.verb == "promote-memory" else "tidy"
        page = re.search(r"(?m)^PAGE (\d+)", self.brief)
        answered = f"--plan {self.plan}" + (f" --page {page[1]}" if page else "")
        return f"promote-memory {verb} {answered} --decisions {shlex.quote(reply)}"


def setting(today: str, conversation: str) -> str:
    """What a conversation that is not forked would know."""
    so_far = f"\nThe conversation so far:\n{conversation}" if conversation else ""
    return f"Today's date is {today}.{so_far}"


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def load(folder: Path, scenario: str) -> Recording | None:
    path = folder / f"{scenario}.json"
    return Recording(**json.loads(path.read_text("utf-8"))) if path.exists() else None


def save(folder: Path, scenario: str, recording: Recording) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    text = json.dumps(recording._asdict(), ensure_ascii=False, indent=2)
    (folder / f"{scenario}.json").write_text(f"{text}\n", "utf-8")
