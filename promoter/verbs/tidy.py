"""The three steps behind /tidy-memory. Only --accept writes.

promote-memory tidy                             lists the lessons, under a plan id
promote-memory tidy --plan P --decisions JSON   shows the exact diff, and a token
promote-memory tidy --accept TOKEN              applies that diff, unless the files changed"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple, TypedDict

from promoter.agent import tidy
from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.refusal import wrong_usage
from promoter.verbs.shared.changes import Changes, changes_of
from promoter.verbs.shared.options import Flag, TextOrNone


class Request(NamedTuple):
    brief: Annotated[
        bool, Flag("list the lessons of the project named on standard input; always exit 0")
    ] = False
    plan: Annotated[str, Flag("the plan id that the decisions answer", "P")] = ""
    decisions: Annotated[TextOrNone, Flag("the proposed changes", "JSON")] = None
    accept: Annotated[str, Flag("apply a previewed diff", "TOKEN")] = ""


class Brief(TypedDict):
    brief: str


class Preview(Changes):
    token: str
    can_ask: bool


def run(context: Context, project: Project, request: Request) -> Brief | Preview | Changes:
    if sum(map(bool, (request.brief, request.plan, request.accept))) > 1:
        raise wrong_usage("give one of --brief, --plan and --accept")
    if bool(request.plan) != (request.decisions is not None):
        raise wrong_usage("--plan and --decisions go together")
    if request.accept:
        return changes_of(tidy.accept(project, request.accept))
    if request.decisions is None:
        return Brief(brief=tidy.tidy_brief(project))
    plan, token = tidy.preview(project, request.plan, request.decisions)
    return Preview(**changes_of(plan), token=token, can_ask=context.can_ask)


def as_text(result: dict[str, Any]) -> str:
    if "brief" in result:
        return str(result["brief"])
    if "token" not in result:
        return "\n".join(result["messages"])
    if not result["changes"]:
        return "Nothing to change. The log notes today's review, which puts off the next reminder."
    how = (
        "After a yes"
        if result["can_ask"]
        else "Nobody can be asked here. To apply it, run in a shell"
    )
    closing = f"{how}: promote-memory tidy --accept {result['token']}"
    return "\n".join(
        ["Preview: nothing was written.", *result["messages"], result["diff"], closing]
    )
