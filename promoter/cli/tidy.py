"""The three steps behind /tidy-memory. Only --accept writes.

promote-memory tidy                             lists the lessons, under a plan id
promote-memory tidy --plan P --decisions JSON   shows the exact diff, and a token
promote-memory tidy --accept TOKEN              applies that diff, unless the files changed"""

from __future__ import annotations

import argparse

from promoter.agent import tidy
from promoter.cli.changes import show_changes
from promoter.cli.output import show, standard_input
from promoter.hosts.claude_code.project import Project
from promoter.promotion.report import changes_as_json
from promoter.refusal import Refusal
from promoter.store.database import DatabaseError
from promoter.store.writer import refusal_for


def configure(parser: argparse.ArgumentParser) -> None:
    step = parser.add_mutually_exclusive_group()
    step.add_argument(
        "--brief",
        action="store_true",
        help="list the lessons of the project named on standard input; always exit 0",
    )
    step.add_argument("--plan", metavar="P", help="the plan id that the decisions answer")
    step.add_argument("--accept", metavar="TOKEN", help="apply a previewed diff")
    parser.add_argument("--decisions", metavar="JSON", help="the proposed changes")


def run(options: argparse.Namespace) -> None:
    if bool(options.plan) != (options.decisions is not None):
        options.usage_error("--plan and --decisions go together")
    if options.accept:
        show_changes(options, tidy.accept(options.accept))
    elif options.plan:
        _preview(options)
    else:
        text = (
            _brief_for_the_command() if options.brief else tidy.tidy_brief(Project(options.project))
        )
        show(options, {"brief": text}, text)


def _brief_for_the_command() -> str:
    try:
        return tidy.tidy_brief(Project(standard_input().removesuffix("\n")))
    except (Refusal, OSError, DatabaseError) as error:
        return f"promote-memory: {refusal_for(error)}"


def _preview(options: argparse.Namespace) -> None:
    plan, token = tidy.preview(options.plan, options.decisions)
    how = (
        "After a yes"
        if tidy.someone_can_be_asked()
        else "Nobody can be asked here. To apply it, run in a shell"
    )
    closing = (
        f"{how}: promote-memory tidy --accept {token}" if plan.events else "Nothing to change."
    )
    text = "\n".join(["Preview: nothing was written.", *plan.messages, plan.diff, closing])
    show(options, {**changes_as_json(plan), "token": token}, text)
