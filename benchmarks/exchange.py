"""Questions for a model, as files: NAME.prompt is written, and NAME.reply is read."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from evals.prompts import read_prompt
from evals.recordings import digest_of
from evals.rig.home import REPOSITORY

_ONLY_JSON = "\n\n---\nYou cannot make the call from here. Reply with only the JSON array{}.\n"


class Exchange:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.waiting: list[Path] = []
        folder.mkdir(parents=True, exist_ok=True)

    def ask(self, role: str, prompt: str) -> Any:
        """The reply's JSON, or None until there is one."""
        path = self.folder / f"{role}-{digest_of(prompt)[:8]}.prompt"
        if path.with_suffix(".reply").exists():
            reply = path.with_suffix(".reply").read_text("utf-8")
            return json.loads(re.sub(r"\A```\w*\n|\n```\Z", "", reply.strip()))
        path.write_text(prompt, "utf-8")
        self.waiting.append(path)
        return None

    def ask_agent(self, prompt_file: str, page: str) -> Any:
        """A page of a brief, under the plugin's own prompt."""
        page = re.sub(r"(?m)^PLAN \w+", "PLAN 0123456789", page)
        prompt = read_prompt(REPOSITORY / prompt_file).body
        ending = _ONLY_JSON.format(" that you would pass to --decisions")
        inline, count = re.subn(r"(?s)```!\n.*?```", lambda _: page, prompt)
        return self.ask("agent", (inline if count else f"{prompt}\n\n{page}") + ending)

    def stop_if_waiting(self) -> None:
        if self.waiting:
            names = "\n".join(map(str, self.waiting))
            raise SystemExit(f"Have a fresh model answer these, then run this again:\n{names}")
