"""Takes back this project's last run, or one lesson. Run it again to go further back.

Files that nobody touched since get their earlier bytes. From the others only our unedited lines
are removed, and the rest is reported. Undone entries are held back until you name or change them.
An entry that `add` filed is taken back only when you name it."""

from __future__ import annotations

import argparse

from promoter.cli.changes import show_changes
from promoter.editing.reversal import undo
from promoter.hosts.claude_code.project import Project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", default="", metavar="ID", help="a lesson, or its entry")


def run(options: argparse.Namespace) -> None:
    show_changes(options, undo(Project(options.project), options.id))
