"""Shows what `apply` would do: each entry's verdict with its reason, and the exact diff.

promote-memory plan
promote-memory plan --from notes/lessons.md --json"""

from __future__ import annotations

import argparse

from promoter.cli.output import show
from promoter.hosts.claude_code.project import Project
from promoter.promotion import report
from promoter.promotion.selection import Selection
from promoter.store.plan import Plan
from promoter.verbs import apply


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ids",
        nargs="*",
        metavar="ID",
        help="only these entries, even if they are held back or waiting",
    )
    for flag, name, value, meaning in (
        ("--from", "files", "FILE", "read this journal and no other"),
        ("--global", "to_global", "ID", "send it to your CLAUDE.md, or accept a proposal"),
        ("--local", "to_local", "ID", "send it to this project's MEMORY.md"),
        ("--team", "to_team", "ID", "send it to the team's file in the repository"),
    ):
        parser.add_argument(
            flag,
            dest=name,
            metavar=value,
            action="append",
            default=[],
            help=f"{meaning} (repeatable)",
        )


def request_of(options: argparse.Namespace) -> Selection:
    return Selection(*(getattr(options, name) for name in Selection._fields))


def run(options: argparse.Namespace) -> None:
    project = Project(options.project)
    show_preview(options, apply.preview(project, request_of(options)), project)


def show_preview(
    options: argparse.Namespace, plan: Plan, project: Project, most: int | None = None
) -> None:
    if options.json:
        show(options, report.as_json(plan, project), "")
    else:
        show(options, None, f"{report.render(plan, project, True, most)}\n\n{plan.diff}".rstrip())
