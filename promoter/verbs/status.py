"""`status`: the paths in use, the room left, each lesson's record, and what needs attention."""

from __future__ import annotations

from collections import Counter
from contextlib import closing
from typing import Any

from promoter import clock
from promoter.editing.changeset import Changeset
from promoter.hosts.claude_code import loading
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import GLOBAL, PROJECT, Lesson
from promoter.promotion.promotion import Promotion
from promoter.promotion.proposals import proposals
from promoter.promotion.selection import Selection
from promoter.refusal import Refusal
from promoter.review import audit
from promoter.review.outcomes import outcomes
from promoter.store.history import History
from promoter.store.settings import settings_path
from promoter.workspace.projects import Known, known_projects
from promoter.workspace.workspace import Workspace

TIDY_WHEN_FULL = 0.7
TIDY_AFTER_DAYS = 30


def status(project: Project) -> dict[str, Any]:
    workspace = Workspace(project)
    changes = Changeset(workspace)
    live = [lesson for lesson in workspace.lessons if not lesson.retired]
    records = outcomes(workspace, live)
    verdicts = Promotion(workspace, Selection()).judge.verdicts.values()
    loaded = [lesson for lesson in live if audit.is_loaded(changes, lesson)]
    characters = sum(len(lesson.line) + 1 for lesson in loaded)
    return {
        "project": project.root,
        "memory_dir": project.memory_dir,
        "state_dir": project.state_dir,
        "claude_md": project.claude_md,
        "settings": settings_path(project.state_dir),
        "journals": workspace.journals,
        "entries": dict(Counter("ready" if v.action == "promote" else v.code for v in verdicts)),
        "room": _room(changes),
        "cost": {"characters": characters, "tokens": sum(map(_tokens, loaded))},
        "lessons": [
            {
                "id": lesson.id,
                "text": lesson.text,
                "target": lesson.target,
                "loaded": lesson in loaded,
                "edited": bool((placement := changes.placement(lesson)) and placement.is_edited),
                "pinned": lesson.pinned,
                "note": lesson.path,
                "entries": [source.id or source.handle for source in lesson.sources],
                "failures": {
                    "before": records[lesson.id].before,
                    "since": records[lesson.id].since,
                },
                "outcome": str(records[lesson.id]) if lesson.kind == "error" else "",
            }
            for lesson in live
        ],
        "retired": [
            {"id": lesson.id, "text": lesson.text, "on": lesson.retired, "reason": lesson.reason}
            for lesson in workspace.lessons
            if lesson.retired
        ],
        "findings": [finding._asdict() for finding in audit.findings(changes, live, records)],
        "warnings": [notice._asdict() for notice in dict.fromkeys(workspace.notices)],
        "tidy": reason_to_tidy(changes),
    }


def overview(project: Project) -> dict[str, Any]:
    """Every project in a row, and the lessons that several of them share."""
    projects = known_projects(project)
    return {
        "projects": [_row(known) for known in projects],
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
            for proposal in proposals(Changeset(Workspace(project)), projects)
        ],
    }


def reason_to_tidy(changes: Changeset) -> str:
    workspace = changes.workspace
    live = [lesson for lesson in workspace.lessons if not lesson.retired]
    if not live:
        return ""
    for name, room in _room(changes).items():
        if room["used"] >= TIDY_WHEN_FULL * room["limit"] > 0:
            return f"{room['used']} of {room['limit']} {name.replace('_', ' ')} are used"
    with closing(History(workspace.project.state_dir)) as history:
        tidied = [
            run.day
            for run in history.runs_in_force(workspace.project.root)
            if run.verb in ("tidy", "review")
        ]
    days = clock.days_between(max([min(one.promoted for one in live), *tidied]), workspace.today)
    return f"{days} days have passed without a tidy" if days >= TIDY_AFTER_DAYS else ""


def _room(changes: Changeset) -> dict[str, dict[str, int]]:
    settings, memory = changes.workspace.settings, changes.target(PROJECT)
    return {
        "memory_lessons": {
            "used": len(changes.placements(memory)),
            "limit": settings["memory_lessons"],
        },
        "memory_lines": {"used": len(memory.layout.shown), "limit": loading.MEMORY_LINES},
        "global_characters": {
            "used": changes.target(GLOBAL).block_size,
            "limit": settings["global_characters"],
        },
    }


def _tokens(lesson: Lesson) -> int:
    """An estimate: four ASCII characters to a token, and one for any other character."""
    plain = len(lesson.line.encode("ascii", "ignore"))
    return plain // 4 + len(lesson.line) - plain


def _row(known: Known) -> dict[str, Any]:
    row: dict[str, Any] = {"project": known.name, "memory_dir": known.memory_dir}
    row.update(
        lessons=sum(not lesson.retired for lesson in known.lessons), ready=None, findings=None
    )
    if project := known.opened():
        try:
            details = status(project)
        except Refusal as refusal:
            return {**row, "findings": 1, "error": refusal.message}
        row.update(ready=details["entries"].get("ready", 0), findings=len(details["findings"]))
    return row
