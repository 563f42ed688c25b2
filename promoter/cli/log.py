"""Tells what happened to this project's lessons and the global ones, when and why.

promote-memory log ERR-20260301-001
promote-memory log --at 2026-03-15"""

from __future__ import annotations

import argparse

from promoter import clock
from promoter.cli.output import show
from promoter.hosts.claude_code.project import Project
from promoter.verbs.log import in_force, log


def configure(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "id", nargs="?", default=None, metavar="ID", help="only this lesson or entry"
    )
    choice.add_argument("--at", metavar="DATE", help="the lessons in force at the end of that day")


def run(options: argparse.Namespace) -> None:
    project = Project(options.project)
    if options.at:
        lessons = in_force(project, clock.checked_day(options.at, "--at"))
        lines = [f"{one['id']} ({one['target']}) {one['text']}" for one in lessons]
        show(
            options,
            {"date": options.at, "lessons": lessons},
            "\n".join(lines) or "No lesson was in force.",
        )
        return
    events = log(project, options.id or "")
    lines = [
        f"{e['date']} {e['id']} {e['action']}: {e['reason']}"
        + (f"\n    {e['text']}" if e["text"] else "")
        for e in events
    ]
    show(options, {"events": events}, "\n".join(lines) or "Nothing has happened yet.")
