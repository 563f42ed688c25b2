"""The result of a verb that changes files."""

from __future__ import annotations

import re
from typing import TypedDict

from promoter.store.plan import EventAction, Plan


class Change(TypedDict):
    id: str
    action: EventAction
    reason: str


class Changes(TypedDict):
    changes: list[Change]
    files: list[str]
    messages: list[str]
    diff: str


def changes_of(plan: Plan) -> Changes:
    return {
        "changes": [{"id": e.subject, "action": e.action, "reason": e.reason} for e in plan.events],
        "files": [step.path for step in plan.steps()],
        "messages": list(plan.messages),
        "diff": plan.diff,
    }


def preview_as_text(verb: str, result: Changes, with_diff: bool = True) -> str:
    said = f"Dry run: nothing was written. `{verb}` would say:\n{changes_as_text(result)}"
    return f"{fenced(result['diff']) * with_diff}\n\n{said}".strip()


def fenced(diff: str) -> str:
    """Outside a fence, Markdown shows an added line and a removed one with the same bullet."""
    fence = max(["``", *re.findall("`+", diff)], key=len) + "`"
    return f"{fence}diff\n{diff}\n{fence}" if diff else ""


def changes_as_text(result: Changes) -> str:
    return "\n".join(result["messages"])
