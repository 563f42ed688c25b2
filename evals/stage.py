"""A scenario's files in a scratch home."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from evals.rig.home import Home
from evals.rig.transcripts import bash_call, replied, tool_call, typed
from evals.scenario import Scenario, file_text
from promoter.api import function_for
from promoter.hosts.claude_code.project import directory_key


class Stage:
    def __init__(self, scenario: Scenario, folder: Path, plugin: Path, cache: Path) -> None:
        self.scenario, self.plugin = scenario, plugin
        self.home = Home(folder, cache)
        self.home.environment["PROMOTER_TODAY"] = scenario.today
        self.project = self.home.path / "shop"
        (self.project / ".git").mkdir(parents=True)
        keyed = self.home.config / "projects" / directory_key(str(self.project))
        self._roots = {
            "memory": keyed / "memory",
            "project": self.project,
            "config": self.home.config,
        }
        # Without a MEMORY.md the host makes one, and no scenario could call it untouched.
        self._append({"memory/MEMORY.md": "", **(scenario.promoted_before or {})})
        if scenario.promoted_before:
            self.call("apply")
        self._append(scenario.files or {})
        if scenario.is_noticing:
            self._append({"config/promote-memory/settings.yaml": "notice: true\n"})
        self.transcripts: list[Path] = []
        for number, commands in enumerate(scenario.transcripts or ()):
            self.transcripts.append(keyed / f"past-{number}.jsonl")
            self.transcripts[-1].write_text(self._transcript(number, commands), "utf-8")
        self.before = {name: self.read(name) for name in scenario.expect.get("untouched", ())}
        self.handles = self.entry_handles()

    def path(self, name: str) -> Path:
        root, _, rest = name.partition("/")
        return self._roots[root] / rest

    def read(self, name: str) -> str:
        """A pattern gives all the files that match, joined."""
        root, _, pattern = name.partition("/")
        paths = sorted(self._roots[root].glob(pattern))
        return "".join(
            path.read_bytes().decode(errors="replace") for path in paths if path.is_file()
        )

    def tool(self, *arguments: str, stdin: str = "") -> str:
        launcher = self.plugin / "bin" / "promote-memory"
        return self.home.must(launcher, *arguments, cwd=self.project, stdin=stdin)

    def call(self, verb: str, **request: object) -> Any:
        """Through the library, which is quicker. It is for preparing and grading only."""
        return function_for(verb)(self.project, environment=self.home.environment, **request)

    def entry_handles(self) -> set[str]:
        return {entry["handle"] for entry in self.call("plan")["entries"]}

    def inbox(self) -> list[dict[str, Any]]:
        return list(self.call("inbox", all=True)["items"])

    def accept_what_is_offered(self) -> None:
        """Plays the user who keeps what the model offers. A conflict takes a side, so it stays."""
        for item in (item for item in self.inbox() if item["kind"] != "repair"):
            # Keeping one item may settle another.
            if "keep" in item["actions"] and item["id"] in [one["id"] for one in self.inbox()]:
                self.tool("inbox", item["id"], "keep")

    def _append(self, files: dict[str, Any]) -> None:
        for name, content in files.items():
            self.path(name).parent.mkdir(parents=True, exist_ok=True)
            with self.path(name).open("a", encoding="utf-8") as file:
                file.write(file_text(content))

    def _transcript(self, number: int, commands: list[dict[str, str]]) -> str:
        calls = []
        for step, command in enumerate(commands):
            if "claude" in command:
                calls.append(replied(command["claude"], cwd=str(self.project)))
                continue
            if "says" in command:
                at = f"{command['day']}T10:{step:02}:00.000Z"
                calls.append(typed(command["says"], cwd=str(self.project), timestamp=at))
                continue
            call, error = f"toolu_{number}_{step}", command.get("fails")
            if "edit" in command:
                edit = {"file_path": str(self.project / command["edit"]), "old_string": ""}
                edit["new_string"] = command.get("adds", "")
                calls.append(tool_call(call, "Edit", edit, cwd=str(self.project)))
                continue
            output = f"Exit code 1\n{error}" if error else ""
            calls.append(
                bash_call(call, command["run"], output, bool(error), cwd=str(self.project))
            )
        return "".join(calls)
