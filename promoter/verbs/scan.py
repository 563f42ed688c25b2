"""Reads this project's past conversations, in all its worktrees and subdirectories, and lists the
failures that recur, with the command that worked next. Scanning twice counts nothing twice."""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple, TypedDict

from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.review.recurring_failures import scan
from promoter.verbs.shared.changes import Changes, changes_of
from promoter.verbs.shared.options import Flag

_LISTED = 30


class Request(NamedTuple):
    accept: Annotated[str, Flag("file the entries that /promote-memory drafted", "DRAFTS")] = ""


class Result(TypedDict):
    transcripts: int
    recurring: list[dict[str, Any]]
    muted: list[str]


def run(context: Context, project: Project, request: Request) -> Result | Changes:
    if request.accept:
        from promoter.agent.failure_drafts import accept_drafts

        return changes_of(accept_drafts(project, request.accept))
    found = scan(project)
    recurring = [one._asdict() for one in found.recurring]
    return Result(transcripts=found.read, recurring=recurring, muted=found.muted)


def as_text(result: dict[str, Any]) -> str:
    if "changes" in result:
        return "\n".join(result["messages"])
    recurring = result["recurring"]
    lines = [f"Read {result['transcripts']} transcripts; {len(recurring)} failures recur."]
    for one in recurring[:_LISTED]:
        lines += [
            "",
            f"{one['conversations']} conversations: {one['signature']}",
            f"  failed:      {one['failed']}",
            f"  worked next: {one['worked_next'] or '(nothing seen)'}",
        ]
    lines += ["", "--json lists the rest."] if len(recurring) > _LISTED else []
    lines += ["", *(f"Muted: {name}" for name in result["muted"])] if result["muted"] else []
    return "\n".join([*lines, "", "Record a lesson with /remember, or with `promote-memory add`."])
