"""Every verb. Each is the module of its name in this folder, imported only when it is called."""

from __future__ import annotations

import importlib
from typing import Any, Literal, NamedTuple

FrontEnd = Literal["cli", "library"]
_FOR_PEOPLE: tuple[FrontEnd, ...] = ("cli", "library")


class Verb(NamedTuple):
    """`writes` says whether it can change a journal, a note or a target."""

    name: str
    summary: str
    writes: bool = False
    front_ends: tuple[FrontEnd, ...] = _FOR_PEOPLE

    @property
    def module(self) -> Any:
        return importlib.import_module(f"promoter.verbs.{self.name}")


_ROWS = (
    Verb("plan", "show the verdicts and the diff; write nothing"),
    Verb("apply", "promote what qualifies, or the entries named", writes=True),
    Verb("undo", "take back the last run, or one lesson", writes=True),
    Verb("status", "show paths, room, lessons and what needs attention"),
    Verb("demo", "run a real promotion on an example, in a temporary folder"),
    Verb("add", "record an error, learning, rule, decision, task or handoff", writes=True),
    Verb("scan", "find failures that recur in past conversations", writes=True),
    Verb("mute", "keep the hooks silent about one failure", writes=True),
    Verb("edit", "reword, restore or pin a lesson", writes=True),
    Verb("retire", "take a lesson out of its target, or close a task", writes=True),
    Verb("repair", "make the mechanical repairs that status lists", writes=True),
    Verb("guard", "deny the tool calls that break a rule, after a replay", writes=True),
    Verb("relink", "bring a moved project's memory here", writes=True),
    Verb("sync", "exchange memory with your own git repository", writes=True),
    Verb("log", "tell what happened, when and why"),
    Verb("search", "find entries and lessons"),
    Verb("prime", "print the handoff, open tasks and decisions"),
    Verb("brief", "for /promote-memory: print the agent's brief", True, ("cli",)),
    Verb("tidy", "for /tidy-memory: brief, preview and accept", writes=True),
)
VERBS = {verb.name: verb for verb in _ROWS}


def offered_by(front_end: FrontEnd) -> dict[str, Verb]:
    return {name: verb for name, verb in VERBS.items() if front_end in verb.front_ends}
