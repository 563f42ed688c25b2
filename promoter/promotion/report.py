"""A promotion's outcome, as text and as JSON."""

from __future__ import annotations

import os
from typing import Any

from promoter.hosts.claude_code import journal_places
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM
from promoter.promotion.promotion import WAITS
from promoter.store.plan import Plan, Verdict

RULE = "━" * 32
ON_SCREEN = 30
_WHERE = {PROJECT: "MEMORY.md", GLOBAL: "CLAUDE.md", TEAM: "the team file"}


def log_path(project: Project) -> str:
    return os.path.join(project.state_dir, "promotion_report.md")


def as_json(plan: Plan, project: Project) -> dict[str, Any]:
    return {
        "memory_dir": project.memory_dir,
        "state_dir": project.state_dir,
        "plan_id": plan.id,
        "entries": [
            {
                "file": v.entry.file,
                "line": v.entry.line,
                "id": v.entry.id or None,
                "handle": v.entry.handle,
                "kind": v.entry.kind,
                "action": v.action,
                "target": v.target,
                "code": v.code,
                "reason": v.reason,
                "lesson": v.lesson,
                "group": v.group,
            }
            for v in plan.verdicts
        ],
        "warnings": [notice._asdict() for notice in plan.notices],
        "messages": list(plan.messages),
        "diff": plan.diff,
    }


def changes_as_json(plan: Plan) -> dict[str, Any]:
    return {
        "changes": [{"id": e.subject, "action": e.action, "reason": e.reason} for e in plan.events],
        "files": [change.path for change in plan.steps()],
        "messages": list(plan.messages),
        "diff": plan.diff,
    }


def render(plan: Plan, project: Project, is_dry_run: bool, most: int | None = ON_SCREEN) -> str:
    """`most` cuts each long list."""
    verdicts = [verdict for verdict in plan.verdicts if verdict.action != "done"]
    verdicts.sort(key=lambda verdict: (verdict.action != "promote", verdict.code != "conflict"))
    done = [verdict for verdict in plan.verdicts if verdict.action == "done"]
    heading = "🔍 Dry run: nothing was written" if is_dry_run else "✅ Memory Promotion complete"
    lines = [RULE, heading, RULE, *_counts(plan, is_dry_run), RULE]
    lines += [] if is_dry_run else [f"Full log: {log_path(project)}"]
    is_moved = project.claude_md != os.path.expanduser("~/.claude/CLAUDE.md")
    if is_moved and any(verdict.target == GLOBAL for verdict in verdicts):
        lines.append(f"Your CLAUDE.md is {project.claude_md}")
    rest = "`promote-memory plan` lists all" if is_dry_run else "the full log has all"
    for items in (
        [_line(verdict) for verdict in (*verdicts, *done)],
        [f"Warning: {n.file}:{n.line}: {n.message}" for n in plan.notices],
        list(plan.messages),
    ):
        if items:
            is_cut = most is not None and len(items) > most
            lines += ["", *items[:most]]
            lines += [f"… and {len(items) - (most or 0)} more; {rest}"] if is_cut else []
    return "\n".join(lines)


def no_journal(project: Project) -> str:
    return "\n".join(
        [
            "No journal found. Looked for errors.md and learnings.md (lessons.md in tasks/) in:",
            *(f"  {folder}" for folder in journal_places.searched_folders(project)),
            "To start one, type `/remember what you learned` in Claude Code, or run:",
            "  promote-memory add error 'What went wrong' --cause 'Why' --solution 'What fixed it'",
        ]
    )


def _counts(plan: Plan, is_dry_run: bool) -> list[str]:
    verdicts = plan.verdicts
    groups = {verdict.group for verdict in verdicts if verdict.action == "promote"}
    # An accepted proposal, or a lesson whose entries are gone, counts as one.
    placed = [
        e.after
        for e in plan.events
        if e.action in ("promoted", "moved") and e.subject not in groups
    ]

    def promoted(target: str) -> int:
        entries = sum(v.action == "promote" and v.target == target for v in verdicts)
        return entries + sum(1 for lesson in placed if lesson and lesson.target == target)

    skips = [v for v in verdicts if v.action == "skip"]
    waiting = sum(v.reason.endswith(WAITS) for v in skips)
    held = sum(v.code in ("held", "conflict") for v in skips) - waiting
    out_of_room = sum(v.code == "budget" for v in skips)
    verb = "Would promote" if is_dry_run else "Promoted"
    always = {
        f"{verb} to ~/.claude/CLAUDE.md": promoted(GLOBAL),
        f"{verb} to MEMORY.md": promoted(PROJECT),
        "Skipped (criteria not met)": len(skips) - waiting - held - out_of_room,
    }
    when_any = {
        f"{verb} to the team file": promoted(TEAM),
        "Held back": held,
        "Out of room": out_of_room,
        "Waiting for the next run": waiting,
    }
    counts = [*always.items(), *((name, count) for name, count in when_any.items() if count)]
    return [f"{name}: {count} entries" for name, count in counts]


def _line(verdict: Verdict) -> str:
    entry = verdict.entry
    name = f"{entry.id} ({entry.handle})" if entry.id else entry.handle
    if verdict.action == "promote":
        where = _WHERE[verdict.target or PROJECT]
        return f"+ {name} → {where}: {verdict.reason}\n    {verdict.lesson}"
    place = "" if entry.id else f" ({os.path.basename(entry.file)}:{entry.line})"
    return f"{'-' if verdict.action == 'skip' else '='} {name}{place}: {verdict.reason}"
