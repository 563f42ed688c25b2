"""Reads this project's past conversations, in all its worktrees and subdirectories. It lists the
failures that recur, each with the command that worked next. It then lists your messages, starting
with those most likely to hold a lesson. Scanning again counts nothing twice."""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple, TypedDict

from promoter.context import Context
from promoter.conversations.conversation_index import ConversationIndex
from promoter.conversations.recurring_failures import failures_in
from promoter.conversations.typed_messages import TypedMessages
from promoter.hosts.claude_code.project import Project
from promoter.text.inert import printable
from promoter.verbs.shared.changes import Changes, changes_of
from promoter.verbs.shared.options import Flag

_LISTED = 30
_MESSAGE_WIDTH = 200


class Request(NamedTuple):
    best: Annotated[
        int, Flag("list only this many messages; by default 10, or all in JSON", "N")
    ] = 0
    accept: Annotated[str, Flag("accept what /promote-memory offered under this id", "OFFER")] = ""
    only: Annotated[str, Flag("accept only these numbers", "1,3")] = ""


DEFAULTS_FOR_TEXT = {"best": 10}


class Result(TypedDict):
    transcripts: int
    recurring: list[dict[str, Any]]
    muted: list[str]
    messages: list[dict[str, Any]]
    message_count: int
    skipped: int


def run(context: Context, project: Project, request: Request) -> Result | Changes:
    if request.accept:
        from promoter.inbox.released_offers import accept

        return changes_of(accept(project, request.accept, request.only))
    index = ConversationIndex(project)
    found, typed = failures_in(index), TypedMessages(project, index=index)
    return Result(
        transcripts=found.read,
        recurring=[one._asdict() for one in found.recurring],
        muted=found.muted,
        messages=[one._asdict() for one in typed.read(typed.ids[: request.best or None])],
        message_count=len(typed.ids),
        skipped=index.skipped,
    )


def may_ask(request: Request) -> bool:
    return bool(request.accept)


def as_text(result: dict[str, Any]) -> str:
    if "changes" in result:
        return "\n".join(result["messages"])
    recurring = result["recurring"]
    lines = [f"Read {result['transcripts']} transcripts; {len(recurring)} failures recur."]
    if result["skipped"]:
        lines.append(f"Records skipped as broken or unknown: {result['skipped']}.")
    for one in recurring[:_LISTED]:
        lines += [
            "",
            f"{one['conversations']} conversations: {one['signature']}",
            f"  failed:      {one['failed']}",
            f"  worked next: {one['worked_next'] or '(nothing seen)'}",
        ]
    lines += ["", "In a shell, --json lists the rest."] if len(recurring) > _LISTED else []
    lines += ["", *(f"Muted: {name}" for name in result["muted"])] if result["muted"] else []
    lines += _message_lines(result["messages"], result["message_count"])
    return "\n".join([*lines, "", "Record a lesson with /remember, or with `promote-memory add`."])


def _message_lines(messages: list[dict[str, Any]], count: int) -> list[str]:
    if not messages:
        return []
    lines = ["", f"What you typed, likeliest lessons first ({count} in all):"]
    for one in messages:
        text = " ".join(printable(one["text"]).split())
        cut = "…" if len(text) > _MESSAGE_WIDTH else ""
        lines.append(f"  {printable(one['at'][:10]):10}  {text[:_MESSAGE_WIDTH]}{cut}")
    return [*lines, "/promote-memory reads them for lasting rules. In a shell, --json lists them."]
