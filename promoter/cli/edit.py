"""Changes a lesson, in its note and its line together.

promote-memory edit ERR-20260301-001 --rule 'In CI, run `vitest --run`'
promote-memory edit ERR-20260301-001 --restore"""

from __future__ import annotations

import argparse

from promoter.cli.changes import show_changes
from promoter.editing.rewording import edit
from promoter.hosts.claude_code.project import Project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a lesson, or its entry")
    parser.add_argument("--rule", default="", metavar="TEXT", help="new words for what to do")
    parser.add_argument("--title", default="", metavar="TEXT", help="new words for when it applies")
    parser.add_argument(
        "--restore", action="store_true", help="bring back a retired, removed or edited line"
    )
    pinning = parser.add_mutually_exclusive_group()
    pinning.add_argument(
        "--pin", action="store_const", const=True, help="never offer to swap or tidy it away"
    )
    pinning.add_argument("--unpin", dest="pin", action="store_const", const=False, help="end that")


def run(options: argparse.Namespace) -> None:
    if not (options.rule or options.title or options.restore) and options.pin is None:
        options.usage_error("say what to change: --rule, --title, --restore, --pin or --unpin")
    project = Project(options.project)
    plan = edit(project, options.id, options.title, options.rule, options.pin, options.restore)
    show_changes(options, plan)
