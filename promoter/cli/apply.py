"""Promotes what qualifies: writes each lesson's note and line, and marks its entries.

  promote-memory apply                              everything that qualifies and fits
  promote-memory apply ERR-20260301-001             this entry only
  promote-memory apply --global LEARN-20260303-001  send or move it to your CLAUDE.md

An ID is a handle, a lesson id, or a journal id that only one entry has. `undo` takes a run back."""

from __future__ import annotations

import argparse

from promoter.agent.decisions import decided_plan
from promoter.cli import plan as planning
from promoter.cli.output import show
from promoter.hosts.claude_code.project import Project
from promoter.promotion import report
from promoter.promotion.selection import Selection
from promoter.refusal import Refusal
from promoter.store import tickets
from promoter.store.plan import Plan
from promoter.verbs import apply


def configure(parser: argparse.ArgumentParser) -> None:
    planning.configure(parser)
    parser.add_argument("--dry-run", action="store_true", help="the same as `plan`")
    parser.add_argument(
        "--plan", metavar="P", help="refuse unless the plan is still the one with this id"
    )
    parser.add_argument(
        "--decisions", metavar="JSON", help="the agent's answer to the brief of --plan"
    )


def run(options: argparse.Namespace) -> None:
    if options.decisions is not None and not options.plan:
        options.usage_error("--decisions needs the --plan that they answer")
    if options.decisions is not None and (drafts := tickets.load(options.plan, "drafts")):
        from promoter.agent.failure_drafts import keep_drafts

        text = keep_drafts(options.plan, drafts, options.decisions)
        show(options, {"messages": text.split("\n")}, text)
        return
    project, request, is_dry_run = _asked(options)

    def make_plan() -> Plan:
        if options.plan:
            return decided_plan(project, request, options.plan, options.decisions, is_dry_run)
        return apply.preview(project, request)

    if is_dry_run:
        planning.show_preview(
            options, make_plan(), project, report.ON_SCREEN if options.plan else None
        )
    else:
        plan = apply.apply(project, make_plan)
        show(options, report.as_json(plan, project), report.render(plan, project, is_dry_run=False))


def _asked(options: argparse.Namespace) -> tuple[Project, Selection, bool]:
    """A brief's plan carries what the user asked for, and an answer cannot add to it."""
    given = planning.request_of(options)
    ticket = options.plan and tickets.load(options.plan, "promotion")
    if not ticket:
        return Project(options.project), given, options.dry_run
    request = Selection(*ticket["request"])
    if options.decisions is not None and any(
        new and new != old for new, old in zip(given, request)
    ):
        raise Refusal(
            "An answer to a brief cannot name entries, journals or targets",
            "Give only --plan and --decisions.",
        )
    return Project(ticket["project"]), request, ticket["is_dry_run"] or options.dry_run
