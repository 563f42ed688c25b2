"""Turns the journal entries that qualify into lessons that Claude loads, and marks them promoted.

  promote-memory apply                              everything that qualifies and has room
  promote-memory apply ERR-20260301-001             this entry only
  promote-memory apply --global LEARN-20260303-001  send or move it to your CLAUDE.md

An ID is a lesson's id, or an entry's id or handle as `plan` shows it. `undo` takes a run back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple, TypedDict

from promoter.agent.promotion_run import AgentRun
from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.promotion.selection import Selection
from promoter.refusal import Refusal, wrong_usage
from promoter.store import files, tickets
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.text.inert import printable
from promoter.verbs.plan import by_rule
from promoter.verbs.shared import report
from promoter.verbs.shared.options import (
    Diff,
    DryRun,
    Flag,
    Ids,
    Journals,
    TextOrNone,
    ToGlobal,
    ToLocal,
    ToTeam,
)


class Request(NamedTuple):
    ids: Ids = ()
    files: Journals = ()
    to_global: ToGlobal = ()
    to_local: ToLocal = ()
    to_team: ToTeam = ()
    dry_run: DryRun = False
    plan: Annotated[str, Flag("apply only if the plan with this id is still current", "P")] = ""
    decisions: Annotated[
        TextOrNone, Flag("the agent's decisions for the plan given with --plan", "JSON")
    ] = None
    page: Annotated[
        int,
        Flag(
            "the page that is answered; prints the next. Without it, the run ends",
            "N",
        ),
    ] = 0
    diff: Diff = False


class NextPage(TypedDict):
    brief: str


class Result(report.Report):
    """These keys only shape the text: whether long lists are cut, and whether it has the diff."""

    shortened: bool
    shows_diff: bool


def run(context: Context, project: Project, request: Request) -> Result | NextPage:
    if request.decisions is not None and not request.plan:
        raise wrong_usage("--decisions needs --plan, with the id of the plan that they are for")
    ticket = tickets.load(context, request.plan, "promotion") or {}
    project, selection, is_dry_run = _asked(project, request, ticket)

    def answered() -> AgentRun:
        agent_run = AgentRun(project, selection, is_dry_run, ticket.get("shown", {}))
        agent_run.check_is(request.plan)
        if request.decisions is not None:
            agent_run.brief.answer(request.decisions, request.page)
        return agent_run

    def make_plan() -> Plan:
        return answered().plan() if request.plan else by_rule(project, selection)

    brief = answered().brief if request.plan else None
    if brief and request.page and not brief.is_answered:
        brief.keep()
        return NextPage(brief=brief.page())
    named = (*selection.ids, *selection.to_global, *selection.to_local, *selection.to_team)
    result = promote(project, make_plan, named, tells_what_waits=bool(ticket))
    if brief and brief.answers and not request.dry_run:
        brief.keep() if is_dry_run else brief.start_over()
    shows_diff = request.diff or ticket.get("shows_diff", False)
    return {**result, "shortened": True, "shows_diff": shows_diff}


def as_text(result: Any) -> str:
    if "brief" in result:
        return str(result["brief"])
    return report.render(result, with_diff=result["shows_diff"])


def promote(
    project: Project,
    make_plan: Callable[[], Plan],
    named: Sequence[str] = (),
    tells_what_waits: bool = False,
) -> report.Report:
    is_dry_run = project.context.is_dry_run
    plan = carry_out(project, make_plan)
    result = report.report_of(plan, project, is_dry_run, named)
    if is_dry_run:
        return result
    if tells_what_waits and not project.context.has_pane:
        from promoter.verbs.shared.waiting import what_waits

        result["messages"] += what_waits(project, plan)
    if project.context.caller != "client":  # The user does not see a client's report.
        report.remember_as_reported(result, project)
    text = printable(report.render(result, is_whole=True))
    try:
        files.write_private(str(result["log"]), f"{text}\n".encode())
    except OSError as error:
        result["messages"].append(f"The log was not written: {error.strerror}")
    return result


def _asked(
    project: Project, request: Request, ticket: dict[str, Any]
) -> tuple[Project, Selection, bool]:
    """A brief's plan carries what the user asked for, and an answer cannot add to it."""
    given = Selection(*(getattr(request, name) for name in Selection._fields))
    if not ticket:
        return project, given, request.dry_run
    selection = Selection(**ticket["selection"])
    if any(new and list(new) != list(old) for new, old in zip(given, selection)):
        raise Refusal(
            "A plan from /promote-memory cannot take other entries, journals or targets",
            "Give only --plan and --decisions, or leave out --plan.",
        )
    context = project.context
    context.words = context.words and ["apply", *selection.as_flags()]
    if context.claudes_turn and context.claudes_turn == ticket.get("typed_turn"):
        context.cover_by_typed_command(context.claudes_turn)
    if ticket["is_dry_run"]:
        project = Project(context.as_dry_run(), project.directory)
    return tickets.project_of(ticket, project), selection, ticket["is_dry_run"] or request.dry_run
