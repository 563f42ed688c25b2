"""Takes a lesson's line out of its target. Its note and entries stay, and `edit ID --restore`
brings it back. Given a task, decision or handoff, it closes that.

  promote-memory retire ERR-20260301-001 --reason 'we no longer use vitest'"""

from __future__ import annotations

import argparse

from promoter.cli.changes import show_changes
from promoter.editing.rewording import retire
from promoter.hosts.claude_code.project import Project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a lesson, its entry, or a task")
    parser.add_argument("--reason", default="", metavar="TEXT", help="why; `log` shows it later")


def run(options: argparse.Namespace) -> None:
    show_changes(options, retire(Project(options.project), options.id, options.reason))
