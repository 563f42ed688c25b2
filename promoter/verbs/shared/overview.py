"""Every project in a row, and the lessons that several of them share."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any, TypedDict

from promoter import disk
from promoter.context import Context
from promoter.following.followed import followed_in
from promoter.hosts.claude_code.project import Project
from promoter.inbox import listing
from promoter.journal.entry import Notice
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Selection
from promoter.refusal import Refusal
from promoter.review import audit, setup_checks, usage
from promoter.review.outcomes import outcomes
from promoter.store import occasions
from promoter.workspace import guards
from promoter.workspace.projects import Known, known_projects
from promoter.workspace.team_guards import damaged_suggestions
from promoter.workspace.watches import Watches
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
    """A project that cannot be opened says `why_closed`, and what its memory folder holds."""
    live = [lesson for lesson in known.lessons if not lesson.retired]
    row: dict[str, Any] = {"project": known.name, "memory_dir": known.memory_dir}
    row.update(lessons=len(live), ready=None, findings=None, advice=None)
    if known.memory_dir == own["memory_dir"]:
        row.update(_summary(own))
    elif project := known.opened(context):
        try:
            row.update(_summary(_status_for_row(Workspace(project), stranded)))
        except Refusal as refusal:
            row.update(findings=1, error=refusal.message)
    else:
        row.update(
            why_closed=_why_closed(known),
            known_lessons=[{"id": lesson.id, "text": lesson.text} for lesson in live],
            files=sorted(disk.names(known.memory_dir)),
        )
    return row


def _why_closed(known: Known) -> str:
    if not known.root:
        return "folder_unknown"
    return "other_memory" if os.path.isdir(known.root) else "folder_gone"


def _status_for_row(workspace: Workspace, stranded: dict[str, str]) -> dict[str, Any]:
    """The part of a project's status that its row shows."""
    live, promotion = workspace.live_lessons, Promotion(workspace, Selection())
    findings = audit.findings(workspace, live, outcomes(workspace, live), stranded)
    is_counted = any(Watches(workspace).by_name.values()) or guards.guarded(workspace)
    followed = followed_in(workspace) if is_counted else None
    verdicts = promotion.judge.verdicts.values()
    return {
        "entries": {"ready": sum(verdict.action == "promote" for verdict in verdicts)},
        "findings": [one._asdict() for one in findings],
        "advice": [one._asdict() for one in audit.advice(workspace)],
        "warnings": warnings_of(workspace, promotion, followed.warning if followed else ""),
        "followed": [one.row for one in followed.counted] if followed else [],
        "inbox": listing.counts_for_status(workspace),
        "room": usage.budgets(workspace),
        "memory_index": usage.index_size(workspace),
    }


def _summary(status: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "ready": status["entries"].get("ready", 0),
        **{name: len(status[name]) for name in ("findings", "advice", "warnings")},
        "secrets": sum(one["code"] == "secret" for one in status["advice"]),
        "often_broken": sum(one["standing"] == "often_broken" for one in status["followed"]),
        "waiting": sum(status["inbox"].values()),
        "memory_lines": status["room"]["memory_lines"],
        "memory_index": status["memory_index"],
    }


def warnings_of(workspace: Workspace, promotion: Promotion, of_counts: str) -> list[Notice]:
    warnings = [*promotion.warnings(workspace.journals), *setup_checks.early_hooks(workspace)]
    warnings += damaged_suggestions(workspace)
    path = occasions.path_in(workspace.project.state_dir)
    return [*warnings, Notice(path, 0, of_counts)] if of_counts else warnings
