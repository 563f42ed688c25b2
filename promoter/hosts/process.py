"""Builds a context from a process. Only front ends call this, and nothing else reads a process."""

from __future__ import annotations

import os

from promoter.clock import Clock
from promoter.context import Context
from promoter.hosts.claude_code import session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


CLAUDES_TURN = "PROMOTER_CLAUDES_TURN"
_SET_IN_THE_SHELL_OF = {"CODEX_THREAD_ID": "codex", "PI_CODING_AGENT": "pi"}


def this_process(environment: Mapping[str, str] | None = None) -> Context:
    """`environment` stands in for the process's own, and its HOME for the user's home."""
    variables = dict(os.environ if environment is None else environment)
    home = (environment and environment.get("HOME")) or os.path.expanduser("~")
    try:
        directory = os.getcwd()
    except FileNotFoundError:
        directory = ""
    return context_at(home, directory, variables)


def context_at(home: str, directory: str, variables: Mapping[str, str]) -> Context:
    caches = variables.get("XDG_CACHE_HOME") or os.path.join(home, ".cache")
    other_agent = variables.get("PROMOTER_AGENT") or next(
        (agent for name, agent in _SET_IN_THE_SHELL_OF.items() if variables.get(name)), ""
    )
    context = Context(
        home=home,
        config_dir=os.path.normpath(os.path.join(directory, session.config_dir(variables, home))),
        cache_dir=os.path.join(directory, caches, "promote-memory"),
        directory=directory,
        variables=variables,
        clock=Clock(variables.get("PROMOTER_TODAY", "")),
        caller="agent" if other_agent or session.is_inside(variables) else "user",
        can_ask=session.can_ask(variables) and not other_agent,
    )
    context.origin, context.claudes_turn = other_agent[:40], variables.get(CLAUDES_TURN, "")
    return context
