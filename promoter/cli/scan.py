"""Reads this project's past conversations, in all its worktrees and subdirectories, and lists the
failures that recur, with the command that worked next. Scanning twice counts nothing twice."""

from __future__ import annotations

import argparse
import sys

from promoter.cli.output import show
from promoter.hosts.claude_code.project import Project
from promoter.review.recurring_failures import scan

_LISTED = 30


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--accept", metavar="DRAFTS", help="file the entries that /promote-memory drafted"
    )


def run(options: argparse.Namespace) -> None:
    if options.accept:
        from promoter.agent.failure_drafts import accept_drafts
        from promoter.cli.changes import show_changes

        show_changes(options, accept_drafts(options.accept))
        return
    result = scan(Project(options.project), _progress)
    lines = [f"Read {result.read} transcripts; {len(result.recurring)} failures recur."]
    for one in result.recurring[:_LISTED]:
        lines += [
            "",
            f"{one.conversations} conversations: {one.signature}",
            f"  failed:      {one.failed}",
        ]
        lines.append(f"  worked next: {one.worked_next or '(nothing seen)'}")
    lines += ["", "--json lists the rest."] if len(result.recurring) > _LISTED else []
    lines += ["", "Record a lesson with /remember, or with `promote-memory add`."]
    recurring = [one._asdict() for one in result.recurring]
    show(options, {"transcripts": result.read, "recurring": recurring}, "\n".join(lines))


def _progress(done: int, total: int) -> None:
    is_live = sys.stderr.isatty() and done < total
    if is_live or done == total or done % max(total // 10, 10) == 0:
        print(
            f"Scanning: {done} of {total} transcripts",
            end="\r" if is_live else "\n",
            file=sys.stderr,
        )
