"""Every project in a row, and the lessons that several of them share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypedDict

from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Selection
from promoter.refusal import Refusal
from promoter.review import audit
from promoter.review.outcomes import outcomes
from promoter.workspace.projects import Known, known_projects
from promoter.workspace.workspace import Workspace


class Overview(TypedDict, total=False):
    projects: list[dict[str, Any]]
    proposals: list[dict[str, Any]]


def overview(project: Project, own: Mapping[str, Any], stranded: dict[str, str]) -> Overview:
    """`own` is the status of `project`, which is not worked out twice."""
    from promoter.promotion.proposals import proposals

    projects = known_projects(project)
    return {
        "projects": [_row(known, project.context, own, stranded) for known in projects],
        "proposals": [
            {
                "id": proposal.id,
                "text": proposal.text,
                "evidence": [
                    {"project": copy.project.name, "note": copy.note, "text": copy.text}
                    for copy in proposal.copies
                ],
                "fix": f"promote-memory apply --global {proposal.id}",
            }
            for proposal in proposals(Workspace(project).lines, projects)
        ],
    }


def _row(
    known: Known, context: Context, own: Mapping[str, Any], stranded: dict[str, str]
) -> dict[str, Any]:
    row: dict[str, Any] = {"project": known.name, "memory_dir": known.memory_dir}
    row.update(
        lessons=sum(not lesson.retired for lesson in known.lessons),
        ready=None,
        findings=None,
        advice=None,
    )
    if known.memory_dir == own["memory_dir"]:
        ready = own["entries"].get("ready", 0)
        row.update(ready=ready, findings=len(own["findings"]), advice=len(own["advice"]))
    elif project := known.opened(context):
        try:
            row.update(_counts(Workspace(project), stranded))
        except Refusal as refusal:
            row.update(findings=1, error=refusal.message)
    return row


def _counts(workspace: Workspace, stranded: dict[str, str]) -> dict[str, int]:
    live = workspace.live_lessons
    verdicts = Promotion(workspace, Selection()).judge.verdicts.values()
    return {
        "ready": sum(verdict.action == "promote" for verdict in verdicts),
        "findings": len(audit.findings(workspace, live, outcomes(workspace, live), stranded)),
        "advice": len(audit.advice(workspace)),
    }
