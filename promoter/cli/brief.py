"""Prints the brief for /promote-memory's agent. It always exits 0, so that the agent can report.

Standard input holds the project's folder on its first line, then what the user typed:
  [--dry-run] [--global ID] [--local ID] [--team ID] [--from FILE] [ID...]
  undo [ID]  |  status  |  accept DRAFTS"""

from __future__ import annotations

import argparse
import os
import shlex
from typing import NoReturn

from promoter.agent.failure_drafts import accept_drafts
from promoter.cli import plan as planning
from promoter.cli.output import show, standard_input
from promoter.cli.status import render_status
from promoter.editing.reversal import undo
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal
from promoter.store.database import DatabaseError
from promoter.store.writer import refusal_for
from promoter.verbs.brief import brief, to_pass_on
from promoter.verbs.status import status

_USAGE = "Use: /promote-memory [--dry-run] [--global|--local|--team ID] [ID] | undo [ID] | status"


class _Typed(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(message, _USAGE)


def configure(parser: argparse.ArgumentParser) -> None:
    """Everything comes on standard input, where the shell cannot interpret it."""


def run(options: argparse.Namespace) -> None:
    try:
        text = _respond(standard_input(), options.project)
    except (Refusal, OSError, DatabaseError) as error:
        text = to_pass_on(f"promote-memory: {refusal_for(error)}")
    show(options, {"brief": text}, text)


def parse_typed(words: list[str]) -> argparse.Namespace:
    parser = _Typed(add_help=False, allow_abbrev=False)
    planning.configure(parser)
    parser.add_argument("--dry-run", action="store_true")
    return parser.parse_intermixed_args(words)


def _respond(text: str, directory: str) -> str:
    first, _, rest = text.partition("\n")
    directory, typed = (first, rest) if first.startswith("/") else (directory, text)
    project = Project(directory)
    try:
        asked = parse_typed(shlex.split(typed))
    except ValueError as error:
        raise Refusal(f"The arguments cannot be read ({error})", _USAGE) from error
    verb, *names = asked.ids or [""]
    if verb == "status":
        return to_pass_on(render_status(status(project)))
    if verb in ("undo", "accept"):
        if asked.dry_run or len(names) > 1:
            raise Refusal(f"`{verb}` takes one id at most, and no --dry-run", _USAGE)
        plan = undo(project, *names) if verb == "undo" else accept_drafts("".join(names))
        return to_pass_on("\n".join(plan.messages))
    asked.files = [
        os.path.join(project.directory, os.path.expanduser(file)) for file in asked.files
    ]
    return brief(project, planning.request_of(asked), asked.dry_run)
