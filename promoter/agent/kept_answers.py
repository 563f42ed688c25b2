"""The model's answers, by the page that they answer, kept until a run has written their result."""

from __future__ import annotations

from typing import Any

from promoter import clock
from promoter.hosts.claude_code.project import Project
from promoter.store import tickets
from promoter.text.document import digest

# By the digest of a page: the answer, and whether only its good part counts.
Kept = dict[str, tuple[str, bool]]


def load(project: Project) -> Kept:
    answers = _ticket(project).get("answers", {})
    return {page: (answer, is_salvaged) for page, (answer, is_salvaged) in answers.items()}


def recent_facts(project: Project) -> dict[str, Any]:
    """Of the brief that they answer, if that was today or yesterday."""
    ticket, today = _ticket(project), project.context.clock.today()
    is_recent = ticket.get("answers") and clock.days_between(ticket["day"], today) <= 1
    return dict(ticket["facts"]) if is_recent else {}


def save(project: Project, facts: dict[str, Any], answers: Kept) -> None:
    if answers or _ticket(project):
        kept = {"facts": facts, "answers": answers, "day": project.context.clock.today()}
        tickets.save(project, _name(project), "kept answers", kept)


def _ticket(project: Project) -> dict[str, Any]:
    return tickets.load(project.context, _name(project), "kept answers") or {}


def _name(project: Project) -> str:
    return digest("kept answers", project.root, length=12)
