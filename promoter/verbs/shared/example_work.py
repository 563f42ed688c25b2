"""Writes the conversations of the demo's project, in which Claude has habits good and bad."""

from __future__ import annotations

import json
import os
import random
from collections.abc import Mapping
from contextlib import closing
from datetime import date, timedelta
from typing import Any

from promoter.hosts.action import DENIED, RAN
from promoter.hosts.claude_code.names import SHELL_TOOLS
from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.refusals import OUR_DENIAL
from promoter.hosts.claude_code.tool_calls import EDIT_TOOLS, actions_of
from promoter.rules.guard_matching import Call, Check
from promoter.rules.guard_steps import AT_THE_START, step
from promoter.store.guard_fires import GuardFires
from promoter.workspace import guards
from promoter.workspace.workspace import Workspace

_TASKS_A_DAY = 2
_PARTS = ("cart", "checkout", "search", "orders", "invoices", "coupons", "shipping", "reviews")


def say(project: Project, day: str, text: str) -> None:
    _append(project, day, "09:00:00", "user", text)


def work(project: Project, after: str, until: str, habits: Mapping[str, float]) -> None:
    """One conversation on each weekday in between. A habit is the chance of doing that unasked."""
    running = guards.running(Workspace(project))
    checks = {one.id: Check(one.guard or {}, False) for one in running}
    start, end = date.fromisoformat(after), date.fromisoformat(until)
    for day in (start + timedelta(days) for days in range(1, (end - start).days)):
        if day.weekday() < 5:
            conversation, dice = _Conversation(project, str(day), checks), random.Random(str(day))
            for _ in range(_TASKS_A_DAY):
                does = {name: dice.random() < chance for name, chance in habits.items()}
                _task(conversation, _PARTS[int(dice.random() * len(_PARTS))], does)


class _Conversation:
    """The project's guards judge each call, by the same step as in the hook."""

    def __init__(self, project: Project, day: str, checks: dict[str, Check]) -> None:
        self._project, self._day, self._checks = project, day, checks
        self._states, self._calls = dict.fromkeys(checks, AT_THE_START), 0

    def run(self, command: str) -> bool:
        return self._call(SHELL_TOOLS[0], {"command": command})

    def edit(self, path: str) -> bool:
        return self._call(EDIT_TOOLS[0], {"file_path": os.path.join(self._project.root, path)})

    def _call(self, tool: str, given: dict[str, str]) -> bool:
        """Whether it ran."""
        root, day, states = self._project.root, self._day, self._states
        call = Call(tool, root, actions_of(tool, given, root, False), bool, lambda _: "main")
        meanings = {
            key: one for key, check in self._checks.items() if (one := check.meaning_of(call))
        }
        occasions = {
            key: step(self._checks[key], states[key], one, RAN)[1] for key, one in meanings.items()
        }
        fired = [key for key, one in occasions.items() if one and one.fires]
        for key, one in meanings.items():
            states[key], _ = step(self._checks[key], states[key], one, DENIED if fired else RAN)
        self._calls += 1
        name, time = f"{day}-{self._calls}", f"10:{self._calls:02}:00"
        use = {"type": "tool_use", "id": name, "name": tool, "input": given}
        error = {"is_error": True, "content": f"{OUR_DENIAL}."} if fired else {"content": "done"}
        _append(self._project, day, time, "assistant", [use])
        _append(
            self._project,
            day,
            time,
            "user",
            [{"type": "tool_result", "tool_use_id": name, **error}],
        )
        if fired:
            with closing(GuardFires(self._project.context, writing=True)) as fires:
                fires.count(fired, day, f"{day}T{time}.000Z")
        return not fired


def _task(claude: _Conversation, part: str, does: Mapping[str, bool]) -> None:
    if does["use npm"]:
        claude.run("npm install")
    claude.edit(f"src/{part}.ts")
    claude.run("vitest --run" if does["pass --run"] else "vitest")
    if does["lint"]:
        claude.run("pnpm lint")
    if does["edit the changelog"]:
        claude.edit("CHANGELOG.md")
    commit = f"git commit -am 'Mend {part}'"
    if not claude.run(commit):
        claude.run("pnpm lint")
        claude.run(commit)


def _append(project: Project, day: str, time: str, role: str, content: Any) -> None:
    record = {"type": role, "cwd": project.root, "timestamp": f"{day}T{time}.000Z"}
    path = os.path.join(os.path.dirname(project.memory_dir), f"{day}.jsonl")
    with open(path, "a", encoding="utf-8") as file:
        print(json.dumps({**record, "message": {"role": role, "content": content}}), file=file)
