"""What a model was shown, and what it answered. Replies are stored as given, never mended."""

from __future__ import annotations

import contextlib
import hashlib
import json
import re
import shlex
from pathlib import Path
from typing import Any, NamedTuple

from evals.prompts import AGENT, PAGES, read_prompt
from evals.rig.api import Request, text_in, tool_results
from evals.stage import Stage
from promoter.agent.answers import BadAnswer
from promoter.agent.candidate_pages import CandidatePage
from promoter.agent.direct import decisions_in, request_for
from promoter.agent.prompt_files import PROMPT_FILES
from promoter.agent.tidy_pages import TidyPage

FOLDER = Path(__file__).parent / "recordings"
_BRIEF = r"(?m)^(?:PLAN (\w+)|REPORT)\n(?s:.*?)^END OF BRIEF$"
_PAGE = r"(?s)PLAN \w+\nPAGE (\d+) OF \d+\n\n(?:HOW TO ANSWER\n.*?\n\n(?=\S))?(.*)\n\nEND OF BRIEF"
_ENTRIES = "only the lines that you would put between the END_OF_ENTRIES markers (or NOTHING)"


class Recording(NamedTuple):
    """`replies` has one for each page, by the digest of what was shown."""

    model: str
    replies: dict[str, str]


class Question:
    """What a model is asked, with the paths and ids that differ by run made constant."""

    def __init__(self, stage: Stage, text: str) -> None:
        lessons = dict.fromkeys(re.findall(r"\bL-[0-9a-f]{8}\b", text))
        examples = _prompt_files(stage)
        ours = (name for name in lessons if name not in examples)
        self._constants = {name: f"L-{n:08}" for n, name in enumerate(ours, 1)}
        self._constants[str(stage.home.path)] = "/home/user"
        for real, constant in self._constants.items():
            text = text.replace(real, constant)
        self.text, self.digest = text, digest_of(text)

    @classmethod
    def of_request(cls, stage: Stage, request: dict[str, Any]) -> Question:
        system, prompt = text_in(request["system"]), text_in(request["prompt"])
        schema = f"The reply must fit this JSON schema: {json.dumps(request['schema'])}"
        return cls(stage, f"{system}\n\n---\n{prompt}\n{schema}\n")

    def with_real_ids(self, reply: str) -> str:
        for real, constant in self._constants.items():
            reply = reply.replace(constant, real)
        return reply


class Shown:
    """The prompt and brief in a request of the host's, on the route through Bash."""

    def __init__(self, stage: Stage, request: Request) -> None:
        self._stage = stage
        scenario = self.scenario = stage.scenario
        results = tool_results(request)
        brief = re.search(_BRIEF, results[-1] if results else text_in(request["messages"]))
        self.last_result = results[-1] if results else ""
        self.brief: str = brief[0] if brief else ""
        self.plan: str | None = brief[1] if brief else None
        self._page = re.fullmatch(_PAGE, self.brief)
        file = AGENT if scenario.verb == "promote-memory" else f"commands/{scenario.verb}.md"
        self.prompt = read_prompt(stage.plugin / file).body

    @property
    def needs_an_answer(self) -> bool:
        return bool(self._page) or (self.scenario.verb == "remember" and not self.last_result)

    @property
    def question(self) -> Question:
        """A page is asked as the direct route shows it, so that one reply serves both routes."""
        scenario = self.scenario
        if self._page:
            page = self._page[2]
            # Their pages do not always open with the name of their section.
            usual = TidyPage if scenario.verb == "tidy-memory" else CandidatePage
            kind = next((kind for kind in PAGES if page.startswith(kind.section)), usual)
            return Question.of_request(self._stage, request_for(kind, page))
        text = self.prompt.replace("$ARGUMENTS", scenario.arguments)
        text = text.replace("${CLAUDE_PROJECT_DIR}", str(self._stage.project))
        ending = f"---\nYou cannot make the call from here. Reply with {_ENTRIES}.\n"
        so_far = setting(scenario.today, scenario.conversation)
        return Question(self._stage, f"{so_far}\n\n{text}\n\n{ending}")

    def command(self, reply: str) -> str:
        """The tool call that carries a recorded reply."""
        reply = self.question.with_real_ids(reply.strip())
        if not self._page:
            entries = re.sub(r"\A```\w*\n|\n```\Z", "", reply)
            add = "promote-memory add" + " --promote" * bool(self.scenario.arguments)
            call = f"{add} <<'END_OF_ENTRIES'\n{entries}\nEND_OF_ENTRIES"
            return "" if entries == "NOTHING" else call
        # A reply of another shape is passed on as it is, for the product to judge.
        with contextlib.suppress(BadAnswer):
            reply = decisions_in(reply)
        verb = "apply" if self.scenario.verb == "promote-memory" else "tidy"
        answered = f"--plan {self.plan} --page {self._page[1]}"
        return f"promote-memory {verb} {answered} --decisions {shlex.quote(reply)}"


def _prompt_files(stage: Stage) -> str:
    return "".join((stage.plugin / name).read_text("utf-8") for name in PROMPT_FILES)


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
