"""Every verb. Each is the module of its name in this folder, imported only when it is called."""

from __future__ import annotations

import importlib
from typing import Any, Literal, NamedTuple

FrontEnd = Literal["cli", "library", "client"]
_FOR_PEOPLE: tuple[FrontEnd, ...] = ("cli", "library")
# A client is a model over MCP, or a token.
_FOR_ALL: tuple[FrontEnd, ...] = (*_FOR_PEOPLE, "client")


class Verb(NamedTuple):
    """`writes` says whether it can change any file but a cache."""

    name: str
    summary: str
    writes: bool = False
    front_ends: tuple[FrontEnd, ...] = _FOR_PEOPLE

    @property
    def module(self) -> Any:
        return importlib.import_module(f"promoter.verbs.{self.name}")


_ROWS = (
    Verb("plan", "show the verdicts and the diff; write nothing", front_ends=_FOR_ALL),
    Verb("apply", "promote what qualifies, or the entries named", True, _FOR_ALL),
    Verb("inbox", "list what waits for your decision, and decide it", writes=True),
    Verb("undo", "take back the last run, or one lesson", True, _FOR_ALL),
    Verb("status", "show what needs attention, the lessons, and what loads", front_ends=_FOR_ALL),
    Verb("demo", "run a real promotion on an example, in a temporary folder"),
    Verb("add", "record an error, a rule, a task, a handoff or a fact", True, _FOR_ALL),
    Verb("scan", "list recurring failures, and what you typed, in past conversations", writes=True),
    Verb("mute", "keep the hooks silent about one failure", writes=True),
    Verb("edit", "reword, restore or pin a lesson", writes=True),
    Verb("retire", "take a lesson out of its target, or close a task", True, _FOR_ALL),
    Verb("repair", "make the mechanical repairs that status lists", writes=True),
    Verb("guard", "deny the tool calls that break a rule, after a replay", writes=True),
    Verb("relink", "bring a moved project's memory here", writes=True),
    Verb("sync", "exchange memory with your own git repository", writes=True),
    Verb("token", "make, list or revoke a token for `serve`", writes=True),
    Verb("export", "write an Obsidian vault of your projects, lessons and facts", True),
    Verb("show", "find a rule: its evidence, and how to change or guard it"),
    Verb("log", "tell what happened, when and why", front_ends=_FOR_ALL),
    Verb("search", "find entries and lessons", front_ends=_FOR_ALL),
    Verb("prime", "print the handoff, open tasks and decisions", front_ends=_FOR_ALL),
    Verb("brief", "for /promote-memory: print the agent's brief", True, ("cli",)),
    Verb("tidy", "for /tidy-memory: brief, preview and accept", writes=True),
)
VERBS = {verb.name: verb for verb in _ROWS}
# With PROMOTER_URL, the command line sends these to that server.
REMOTE_VERBS = ("add", "search", "prime", "log", "retire")


# A client names no path, no other project and no wider target.
NOT_FOR_CLIENTS = ("files", "to_global", "to_team", "decisions", "page", "all", "check")


def offered_by(front_end: FrontEnd) -> dict[str, Verb]:
    return {name: verb for name, verb in VERBS.items() if front_end in verb.front_ends}
