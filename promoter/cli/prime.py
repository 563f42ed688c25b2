"""Prints what a new conversation is told: this branch's handoff, the open tasks and the decisions.
Claude Code gets it from a hook; give it to other agents yourself. With none, it prints nothing."""

from __future__ import annotations

import argparse

from promoter.cli.output import show
from promoter.hosts.claude_code.project import Project
from promoter.verbs.prime import prime
from promoter.workspace.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lessons",
        action="store_true",
        help="add the lessons, for an agent that loads no MEMORY.md",
    )


def run(options: argparse.Namespace) -> None:
    text = prime(Workspace(Project(options.project)), options.lessons)
    show(options, {"text": text}, text)
