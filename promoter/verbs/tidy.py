"""The steps behind /tidy-memory. Only --accept changes your files.

promote-memory tidy [--page N]                  shows everything that loads, with a plan id
promote-memory tidy --plan P --decisions JSON   numbers the changes, with the exact diff of each
promote-memory tidy --accept TOKEN --only 1,3   applies those, unless the files changed"""

from __future__ import annotations

import os
from typing import Annotated, Any, NamedTuple, TypedDict

from promoter import git
from promoter.agent.guard_offers import offer_of
from promoter.agent.protocol import END, Brief
from promoter.agent.tidy import TidyRun, chosen
from promoter.agent.tidy_offers import offers_of
from promoter.agent.watching import news_of
from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal, wrong_usage
from promoter.store import tickets
from promoter.store.plan import PASSED_OVER, Plan
from promoter.store.writer import carry_out
from promoter.text.document import digest
from promoter.verbs.shared.changes import Changes, changes_of
from promoter.verbs.shared.options import Flag, TextOrNone


class Request(NamedTuple):
    brief: Annotated[bool, Flag("for the project named on standard input; always exit 0")] = False
    page: Annotated[
        int, Flag("the page to show, or that is answered; then the next is shown", "N")
    ] = 0
    plan: Annotated[str, Flag("the plan id that the decisions answer", "P")] = ""
    decisions: Annotated[TextOrNone, Flag("the proposed changes", "JSON")] = None
    accept: Annotated[str, Flag("make the previewed changes", "TOKEN")] = ""
    only: Annotated[
        str, Flag("only these changes, or `none`; the others are not proposed again", "1,3")
    ] = ""


class Page(TypedDict):
    brief: str
    page: int
    pages: int


class Offer(TypedDict):
    number: int
    summary: str
    is_conflict: bool
    tracked: list[str]
    diff: str


class Preview(Changes):
    """The keys of `Changes` are for all the proposals together, without the conflicts."""

    proposals: list[Offer]
    guards: list[str]
    watches: list[str]
    token: str
    can_ask: bool


def run(context: Context, project: Project, request: Request) -> Page | Preview | Changes:
    if sum(map(bool, (request.brief, request.plan, request.accept))) > 1:
        raise wrong_usage("give one of --brief, --plan and --accept")
    if bool(request.plan) != (request.decisions is not None):
        raise wrong_usage("--plan and --decisions go together")
    if request.only and not request.accept:
        raise wrong_usage("--only goes with --accept")
    if request.accept:
        return changes_of(_accept(project, request))
    if request.decisions is None:
        brief = TidyRun(project).brief
        if request.page < 2 and brief.pages:
            brief.start_over()
        return _page(brief, request.page or 1)
    project = tickets.project_of(_ticket(context, request.plan, "tidy"), project)
    tidy = TidyRun(project, request.plan)
    tidy.brief.answer(request.decisions, request.page)
    if request.page and not tidy.brief.is_answered:
        tidy.brief.keep()
        return _page(tidy.brief, request.page + 1)
    return preview(project, tidy)


def may_ask(request: Request) -> bool:
    return bool(request.accept)


def as_text(result: dict[str, Any]) -> str:
    if "brief" in result:
        return str(result["brief"])
    if "token" not in result:
        return "\n".join(result["messages"])
    if not result["proposals"]:
        nothing = (
            "Nothing to change. The log notes today's review, which puts off the next reminder."
        )
        return "\n\n".join([nothing, *result["guards"], *result["watches"]])
    lines = ["Preview: nothing was written."]
    lines += [f"\n{news}" for news in (*result["guards"], *result["watches"])]
    for offer in result["proposals"]:
        kind = "Conflict, if " if offer["is_conflict"] else ""
        lines += ["", f"{offer['number']}. {kind}{offer['summary']}"]
        lines += [*(f"{path} is tracked by git." for path in offer["tracked"]), offer["diff"]]
    how = "After a yes" if result["can_ask"] else "Nobody can be asked here. In a shell of your own"
    return "\n".join(
        [
            *lines,
            "",
            f"{how}: promote-memory tidy --accept {result['token']}",
            "Add --only 1,3 to accept just those, or --only none. A conflict needs its number.",
        ]
    )


def _page(brief: Brief, number: int) -> Page:
    if not brief.pages:
        return Page(brief=f"Nothing loads in this project yet.\n{END}", page=1, pages=1)
    return Page(brief=brief.page(number), page=number, pages=len(brief.pages))


def preview(project: Project, tidy: TidyRun) -> Preview:
    decisions, watched = tidy.decisions, tidy.watches()
    offered = tidy.proposals(decisions)
    taken, _ = chosen(offered, "")
    together = tidy.plan(taken)
    subjects = tidy.subjects
    guards = [
        offer_of(subjects.workspace, subjects.broken[name], decision["guard"])
        for name, decision in decisions.items()
        if decision["do"] == "guard"
    ]
    for_inbox = (*offers_of(subjects, decisions, offered), *(one.offer for one in guards))
    review = (
        Plan("tidy", undo=PASSED_OVER, is_tidy=project.context.has_pane) if offered else together
    )
    carry_out(project, lambda: review._replace(offers=(*for_inbox, *watched)))
    if project.context.has_pane:
        tidy.brief.start_over()
    token = digest(tidy.brief.id, repr(decisions), length=10)
    tickets.save(project, token, "tidy preview", {"plan": tidy.brief.id, "decisions": decisions})
    offers = []
    for number, proposal in enumerate(offered, 1):
        plan = tidy.plan([proposal])
        tracked = [
            e.path
            for e in plan.edits
            if git.is_tracked(os.path.realpath(e.path), project.context.variables)
        ]
        offers.append(
            Offer(
                number=number,
                summary=proposal.summary,
                is_conflict=proposal.is_rival,
                tracked=tracked,
                diff=plan.diff,
            )
        )
    shown = changes_of(together if taken else Plan("tidy"))
    texts = [one.text for one in guards]
    return Preview(
        **shown,
        proposals=offers,
        guards=texts,
        watches=news_of(watched),
        token=token,
        can_ask=project.context.can_ask,
    )


def _accept(here: Project, request: Request) -> Plan:
    if not here.context.can_ask:
        raise Refusal(
            "Nobody can be asked in this non-interactive run, so it only previews",
            "To accept the preview yourself, run in a shell: "
            f"promote-memory tidy --accept {request.accept}",
            "forbidden",
        )
    ticket = _ticket(here.context, request.accept, "tidy preview")
    project = tickets.project_of(ticket, here)

    def make_plan() -> Plan:
        tidy = TidyRun(project, ticket["plan"])
        offered = tidy.proposals(ticket["decisions"])
        plan = tidy.plan(*chosen(offered, request.only))
        if not request.only and any(proposal.is_rival for proposal in offered):
            return plan._replace(messages=(*plan.messages, "The conflicts are left as they are."))
        return plan

    return carry_out(project, make_plan)


def _ticket(context: Context, name: str, purpose: tickets.Purpose) -> dict[str, Any]:
    ticket = tickets.load(context, name, purpose)
    if not ticket:
        raise Refusal(f"There is no {purpose} {name}", "Run /tidy-memory again.", "not_found")
    return ticket
