"""Shows what needs attention and how to fix it, how often each rule is followed, your lessons,
and what Claude Code loads into each conversation.

  promote-memory status --check   for scripts: exit 1 if there is a finding
  promote-memory status --all     every project, and the lessons that they share"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from typing import Annotated, Any, NamedTuple

from promoter.context import Context
from promoter.conversations.unread_conversations import Unread, unread_messages
from promoter.following.followed import NotCounted, Row, followed_in
from promoter.hosts.claude_code.project import Project
from promoter.inbox import listing
from promoter.lessons.lesson import TEAM
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Selection
from promoter.review import audit, setup_checks, usage
from promoter.review.finding import Command, Finding
from promoter.review.guard_checks import guard_rows
from promoter.review.moves import stranded_memory
from promoter.review.outcomes import outcomes
from promoter.review.rule_names import RuleNames
from promoter.review.said_again import times_said_again
from promoter.review.sync_checks import SyncRow, sync_row
from promoter.store import last_days
from promoter.store.plan import Verdict
from promoter.store.settings import settings_path
from promoter.store.spending import Spending
from promoter.text.inert import inert
from promoter.verbs.shared.options import Flag
from promoter.verbs.shared.overview import Overview, overview, warnings_of
from promoter.verbs.shared.status_text import render_overview, render_status
from promoter.workspace.current_wording import with_current_wording
from promoter.workspace.open_work import archived_entries
from promoter.workspace.short_paths import short_path
from promoter.workspace.team_lessons import TeamLesson, team_lessons
from promoter.workspace.workspace import Workspace

_CANDIDATES_LISTED = 20
_WAITING = ("qualified", "heard", "conflict", "held", "budget")


class Request(NamedTuple):
    check: Annotated[bool, Flag("exit 1 if there is a finding")] = False
    all: Annotated[bool, Flag("every project, with proposals for CLAUDE.md")] = False
    candidates: Annotated[
        bool, Flag("with --json, list all candidates and incomplete entries, not only 20")
    ] = False


class Result(Overview):
    project: str
    project_id: str | None
    memory_dir: str
    state_dir: str
    claude_md: str
    settings: str
    journals: list[str]
    entries: dict[str, int]
    room: dict[str, usage.Usage]
    cost: dict[str, int]
    loaded: list[dict[str, Any]]
    lessons: list[dict[str, Any]]
    guards: list[dict[str, Any]]
    followed: list[Row]
    not_counted: list[NotCounted]
    retired: list[dict[str, Any]]
    archived: list[dict[str, str]]
    findings: list[dict[str, Any]]
    advice: list[dict[str, Any]]
    warnings: list[dict[str, Any]]
    tidy: str
    sync: SyncRow | None
    agents: dict[str, str]
    candidates: list[dict[str, str]]
    candidates_left_out: int
    incomplete: list[dict[str, Any]]
    memory_index: dict[str, int]
    unread: Unread
    inbox: dict[str, int]
    noticing: dict[str, Any]
    short_paths: dict[str, str]


def run(context: Context, project: Project, request: Request) -> Result:
    stranded = stranded_memory(project)
    result = _status(project, stranded, request.candidates)
    return {**result, **overview(project, result, stranded)} if request.all else result


def as_text(result: Result) -> str:
    return render_overview(result) if "projects" in result else render_status(result)


def exit_status(request: Request, result: Result) -> int:
    has_findings = result["findings"] or any(row["findings"] for row in result.get("projects", ()))
    return int(bool(request.check and has_findings))


def _status(project: Project, stranded: dict[str, str], is_whole: bool) -> Result:
    workspace = Workspace(project)
    live = workspace.live_lessons
    records = outcomes(workspace, live)
    said_again = times_said_again(workspace)
    promotion = Promotion(workspace, Selection())
    verdicts = promotion.judge.verdicts.values()
    loaded = [lesson for lesson in live if setup_checks.is_loaded(workspace, lesson)]
    shared = team_lessons(workspace)
    lines = [one.line for one in loaded] + [f"- {one.text}" for one in shared if one.is_loaded]
    characters = sum(len(line) + 1 for line in lines)
    followed = followed_in(workspace)
    warnings = warnings_of(workspace, promotion, followed.warning)
    files = [
        {"file": one.file, "scope": one.scope, "characters": one.characters}
        for one in workspace.loaded.files
    ]
    texts = ("\n".join(one.lines.values()) for one in workspace.loaded.files)
    findings, advice = audit.findings(workspace, live, records, stranded), audit.advice(workspace)
    paths = {one.file for one in (*findings, *advice) if one.file} | {one.file for one in warnings}
    paths |= {one.file for one in workspace.loaded.files}
    paths |= {*workspace.journals, project.claude_md, project.state_dir}
    names, waiting = RuleNames(workspace), _waiting(verdicts)
    most = None if is_whole else _CANDIDATES_LISTED
    listed, incomplete = waiting[:most], [v for v in verdicts if v.code == "incomplete"][:most]
    learns = workspace.settings["learn_from_conversations"]
    return {
        "project": project.root,
        "project_id": None if workspace.project_id == ascii(project.root) else workspace.project_id,
        "memory_dir": project.memory_dir,
        "state_dir": project.state_dir,
        "claude_md": project.claude_md,
        "settings": settings_path(project.state_dir),
        "journals": workspace.journals,
        "entries": dict(Counter("ready" if v.action == "promote" else v.code for v in verdicts)),
        "room": usage.budgets(workspace),
        "cost": {
            "characters": characters,
            "tokens": sum(map(usage.tokens_in, lines)),
            "total_characters": sum(one.characters for one in workspace.loaded.files),
            "total_tokens": sum(map(usage.tokens_in, texts)),
        },
        "loaded": files,
        "lessons": [
            {
                "id": lesson.id,
                "text": lesson.text,
                "present_text": with_current_wording(workspace, lesson).text,
                "target": lesson.target,
                "loaded": lesson in loaded,
                "edited": bool(
                    (placement := workspace.lines.placement(lesson)) and placement.is_edited
                ),
                "pinned": lesson.pinned,
                "note": lesson.path,
                "entries": [source.id or source.handle for source in lesson.sources],
                "failures": {
                    "before": records[lesson.id].before,
                    "since": records[lesson.id].since,
                },
                "said_again": len(said_again.get(lesson.id, ())),
                "outcome": str(records[lesson.id]) if lesson.kind == "error" else "",
            }
            for lesson in live
        ]
        + [_team_row(lesson) for lesson in shared],
        "guards": [{**one, "show": names.of_id(one["id"])} for one in guard_rows(workspace)],
        "followed": [one.row for one in followed.counted],
        "not_counted": followed.not_counted,
        "retired": [
            {"id": lesson.id, "text": lesson.text, "on": lesson.retired, "reason": lesson.reason}
            for lesson in workspace.lessons
            if lesson.retired
        ],
        "archived": [
            {"id": entry.name, "text": inert(" ".join(entry.title.split())), "on": day}
            for entry, day in archived_entries(workspace)
        ],
        "findings": [_as_json(one, names) for one in findings],
        "advice": [_as_json(one, names) for one in advice],
        "warnings": [notice._asdict() for notice in warnings],
        "tidy": usage.reason_to_tidy(workspace),
        "sync": sync_row(workspace),
        "candidates": [_candidate(one) for one in listed],
        "candidates_left_out": len(waiting) - len(listed),
        "incomplete": [
            {**_candidate(one), "file": one.entry.file, "line": one.entry.line}
            for one in incomplete
        ],
        "memory_index": usage.index_size(workspace),
        "agents": last_days.agents_seen(project.context),
        "unread": unread_messages(workspace)
        if learns
        else Unread(messages=0, uncounted_conversations=0),
        "inbox": listing.counts_for_status(workspace),
        "noticing": _noticing(workspace),
        "short_paths": {path: short_path(project, path) for path in sorted(paths)},
    }


def _noticing(workspace: Workspace) -> dict[str, Any]:
    settings = workspace.settings
    with closing(Spending(workspace.context)) as spending:
        return {
            "is_on": settings["notice"] and settings["learn_from_conversations"],
            "daily_cap": settings["notice_messages_a_day"],
            "today": spending.today()._asdict(),
            "last_30_days": spending.lately()._asdict(),
            "pause": pause._asdict() if (pause := spending.pause()) else None,
        }


def _waiting(verdicts: Iterable[Verdict]) -> list[Verdict]:
    """Of the entries that `apply ID` would promote, the readiest first."""
    return sorted((v for v in verdicts if v.code in _WAITING), key=lambda v: _WAITING.index(v.code))


def _candidate(one: Verdict) -> dict[str, str]:
    return {
        "handle": one.entry.handle,
        "text": one.lesson or inert(one.entry.title or one.entry.text()[:200]),
        "code": one.code,
        "reason": one.reason,
        "origin": inert(one.entry.first("origin")),
    }


def _team_row(lesson: TeamLesson) -> dict[str, Any]:
    """The committed file stands in for the note, which only its author has."""
    return {
        "id": lesson.id,
        "text": lesson.text,
        "present_text": lesson.text,
        "target": TEAM,
        "loaded": lesson.is_loaded,
        "edited": False,
        "pinned": False,
        "note": lesson.file,
        "entries": [],
        "failures": {"before": 0, "since": 0},
        "said_again": 0,
        "outcome": "",
    }


def _as_json(finding: Finding, names: RuleNames) -> dict[str, Any]:
    """`show` is the rule that it is about, and `command` the words of a fix that is one."""
    row = finding._asdict()
    row["show"] = names.of_id(finding.id) or names.at(finding.file, finding.line)
    row["command"] = list(finding.fix.words) if isinstance(finding.fix, Command) else None
    row["fix"] = str(finding.fix)
    del row["repair"], row["files"]
    return {**row, "files": list(finding.files)} if finding.files else row
