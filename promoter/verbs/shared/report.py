"""A promotion's outcome, as text and as JSON."""

from __future__ import annotations

import os
from typing import Any, TypedDict

from promoter.hosts.claude_code import journal_places
from promoter.hosts.claude_code.names import MEMORY_FILE, USER_FILE, USER_FILE_IN_FULL
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Scope
from promoter.rules.criteria import VerdictCode
from promoter.store.plan import Plan, VerdictAction

RULE = "━" * 32
ON_SCREEN = 30
_WHERE = {PROJECT: MEMORY_FILE, GLOBAL: USER_FILE, TEAM: "the team file"}


class EntryVerdict(TypedDict):
    file: str
    line: int
    id: str | None
    handle: str
    kind: str
    action: VerdictAction
    target: Scope | None
    code: VerdictCode
    reason: str
    lesson: str | None
    group: str | None


class Report(TypedDict):
    """`claude_md` is given when it is not in its usual place, and `log` when one was written."""

    memory_dir: str
    state_dir: str
    plan_id: str
    entries: list[EntryVerdict]
    warnings: list[dict[str, Any]]
    messages: list[str]
    diff: str
    counts: dict[str, int]
    dry_run: bool
    claude_md: str | None
    log: str | None


def report_of(plan: Plan, project: Project, is_dry_run: bool) -> Report:
    is_moved = project.claude_md != project.context.absolute(USER_FILE_IN_FULL)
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
        "counts": _counts(plan),
        "dry_run": is_dry_run,
        "claude_md": project.claude_md if is_moved else None,
        "log": None if is_dry_run else os.path.join(project.state_dir, "promotion_report.md"),
    }


def render(report: Report, most: int | None = ON_SCREEN) -> str:
    """`most` cuts each long list."""
    is_dry_run = report["dry_run"]
    entries = [entry for entry in report["entries"] if entry["action"] != "done"]
    # A rule that was said once is offered once. After that it is only counted.
    entries = [entry for entry in entries if entry["code"] != "heard" or most is None]
    entries.sort(key=lambda entry: (entry["action"] != "promote", entry["code"] != "conflict"))
    done = [entry for entry in report["entries"] if entry["action"] == "done"]
    heading = "🔍 Dry run: nothing was written" if is_dry_run else "✅ Memory Promotion complete"
    counts = report["counts"]
    if counts["out_of_room"] and not is_dry_run and not any(counts[target] for target in _WHERE):
        heading = "⚠️ Memory is full: nothing was promoted"
    lines = [RULE, heading, RULE, *_tally(report["counts"], is_dry_run), RULE]
    if counts["out_of_room"]:
        lines.append("There is no room for more. /tidy-memory makes some.")
    lines += [f"Full log: {report['log']}"] if report["log"] else []
    if report["claude_md"] and any(entry["target"] == GLOBAL for entry in entries):
        lines.append(f"Your CLAUDE.md is {report['claude_md']}")
    rest = "`promote-memory plan` lists all" if is_dry_run else "the full log has all"
    for items in (
        [_line(entry) for entry in (*entries, *done)],
        [f"Warning: {w['file']}:{w['line']}: {w['message']}" for w in report["warnings"]],
        report["messages"],
    ):
        if items:
            is_cut = most is not None and len(items) > most
            lines += ["", *items[:most]]
            lines += [f"… and {len(items) - (most or 0)} more; {rest}"] if is_cut else []
    return "\n".join(lines)


def with_diff(report: Report, most: int | None) -> str:
    return f"{render(report, most)}\n\n{report['diff']}".rstrip()


def no_journal(project: Project) -> str:
    return "\n".join(
        [
            "No journal found. Looked for errors.md and learnings.md (lessons.md in tasks/) in:",
            *(f"  {folder}" for folder in journal_places.searched_folders(project)),
            "To start one, type `/remember what you learned` in Claude Code, or run:",
            "  promote-memory add error 'What went wrong' --cause 'Why' --solution 'What fixed it'",
        ]
    )


def _counts(plan: Plan) -> dict[str, int]:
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
    heard = sum(v.code == "heard" for v in skips)
    waiting = sum(v.is_waiting for v in skips)
    held = sum(v.code in ("held", "conflict") for v in skips) - waiting
    blocked = sum(v.is_blocked for v in skips)
    out_of_room = sum(v.code == "budget" for v in skips) - blocked
    return {
        **{target: promoted(target) for target in _WHERE},
        "skipped": len(skips) - heard - waiting - held - out_of_room - blocked,
        "held": held,
        "heard": heard,
        "out_of_room": out_of_room,
        "blocked": blocked,
        "waiting": waiting,
    }


def _tally(counts: dict[str, int], is_dry_run: bool) -> list[str]:
    verb = "Would promote" if is_dry_run else "Promoted"
    always = {
        GLOBAL: f"{verb} to {USER_FILE_IN_FULL}",
        PROJECT: f"{verb} to {MEMORY_FILE}",
        "skipped": "Skipped (criteria not met)",
    }
    when_any = {
        TEAM: f"{verb} to the team file",
        "held": "Held back",
        "heard": "Said once, waiting for a repeat",
        "out_of_room": "Out of room",
        "blocked": "Target cannot take a line",
        "waiting": "Waiting for the next run",
    }
    shown = {**always, **{key: label for key, label in when_any.items() if counts[key]}}
    return [f"{label}: {counts[key]} entries" for key, label in shown.items()]


def _line(entry: EntryVerdict) -> str:
    name = f"{entry['id']} ({entry['handle']})" if entry["id"] else entry["handle"]
    if entry["action"] == "promote":
        where = _WHERE[entry["target"] or PROJECT]
        return f"+ {name} → {where}: {entry['reason']}\n    {entry['lesson']}"
    place = "" if entry["id"] else f" ({os.path.basename(entry['file'])}:{entry['line']})"
    return f"{'-' if entry['action'] == 'skip' else '='} {name}{place}: {entry['reason']}"
