"""A promotion's outcome, as text and as JSON."""

from __future__ import annotations

import os
import re
import shlex
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, TypedDict

from promoter.hosts.claude_code import journal_places
from promoter.hosts.claude_code.names import MEMORY_FILE, USER_FILE_IN_FULL
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import GLOBAL, PROJECT, SCOPES, TEAM, Scope
from promoter.rules.criteria import VerdictCode
from promoter.store import cache
from promoter.store.memo import Memo
from promoter.store.plan import Plan, Verdict, VerdictAction
from promoter.text.inert import inert
from promoter.text.shorten import headline
from promoter.verbs.shared.changes import fenced
from promoter.workspace.short_paths import short_path

RULE = "━" * 32
_LESSONS_LISTED = 8
_OTHERS_LISTED = 4
_MESSAGES_LISTED = 30
_TITLE_LENGTH = 76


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
    title: str
    place: str
    is_news: bool
    is_waiting: bool


class LoadedLesson(TypedDict):
    id: str
    text: str
    target: Scope
    reason: str


class Report(TypedDict):
    """`claude_md` is given when it is not in its usual place, and `log` when one was written."""

    memory_dir: str
    state_dir: str
    plan_id: str
    entries: list[EntryVerdict]
    lessons: list[LoadedLesson]
    warnings: list[dict[str, Any]]
    messages: list[str]
    diff: str
    counts: dict[str, int]
    dry_run: bool
    claude_md: str | None
    log: str | None


def report_of(plan: Plan, project: Project, is_dry_run: bool, named: Sequence[str] = ()) -> Report:
    """`named` are the ids that the user gave, whose verdicts are told even if they are old."""
    news = _handles_to_report(plan, project, named)
    paths = {v.entry.file for v in plan.verdicts} | {notice.file for notice in plan.notices}
    short = {path: short_path(project, path) for path in paths}
    titles = _short_titles(plan, project)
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
                "title": titles[v.entry.title],
                "place": f"{short[v.entry.file]}:{v.entry.line}",
                "is_news": v.entry.handle in news,
                "is_waiting": v.is_waiting,
            }
            for v in plan.verdicts
        ],
        "lessons": _lessons(plan),
        "warnings": [{**n._asdict(), "place": f"{short[n.file]}:{n.line}"} for n in plan.notices],
        "messages": list(plan.messages),
        "diff": plan.diff,
        "counts": _counts(plan),
        "dry_run": is_dry_run,
        "claude_md": project.claude_md if is_moved else None,
        "log": None if is_dry_run else os.path.join(project.state_dir, "promotion_report.md"),
    }


def _short_titles(plan: Plan, project: Project) -> dict[str, str]:
    def shortened(title: str) -> str:
        return inert(headline(" ".join(title.split()), _TITLE_LENGTH))

    memo = Memo(project.context, f"titles in {project.root}")
    whole = (verdict.entry.title for verdict in plan.verdicts)
    titles = {title: memo.get(title, partial(shortened, title)) for title in whole}
    memo.save()
    return titles


def remember_as_reported(report: Report, project: Project) -> None:
    """So that the next report leaves out the entries whose verdict is still the same."""
    skipped = (entry for entry in report["entries"] if entry["action"] == "skip")
    told = {one["handle"]: one["code"] for one in skipped if not one["is_waiting"]}
    cache.save(project.context, f"told {project.root}", None, {**_told(project), **told})


def render(report: Report, is_whole: bool = False, with_diff: bool = False) -> str:
    """What is new, cut to fit a screen. `is_whole` gives every verdict, and cuts nothing."""
    names = _names(report, by_lesson=not (is_whole or report["dry_run"]))
    rest = "`promote-memory plan` lists all" if report["dry_run"] else "the full log has all"

    def section(heading: str, items: list[str], most: int) -> str:
        if len(items) > most + 1 and not is_whole:
            items = [*items[:most], f"… and {len(items) - most} more; {rest}"]
        return "\n".join(filter(None, (heading, *items))) if items else ""

    entries = [entry for entry in report["entries"] if is_whole or entry["is_news"]]
    skipped = [entry for entry in entries if entry["action"] == "skip"]
    skipped.sort(key=lambda entry: entry["code"] != "conflict")
    held = [_entry_lines(one, names) for one in skipped if is_whole or not one["is_waiting"]]
    waiting = Counter(one["reason"] for one in skipped if one["is_waiting"] and not is_whole)
    held += [f"  {count} more: {reason}" for reason, count in waiting.items()]
    done = [_entry_lines(entry, names) for entry in entries if entry["action"] == "done"]
    warnings = [f"Warning: {one['place']}: {one['message']}" for one in report["warnings"]]
    loads = "Would load" if report["dry_run"] else "Now loads"
    parts = [
        _banner(report),
        *(
            section(f"{loads} {where}:", _lesson_lines(report, target, names), _LESSONS_LISTED)
            for target, where in _places(report).items()
        ),
        section("Not promoted:", held, _OTHERS_LISTED),
        section("Settled before:", done, _OTHERS_LISTED),
        "" if is_whole else _as_before(report),
        section("", warnings, _OTHERS_LISTED),
        section("", [_renamed(one, names) for one in report["messages"]], _MESSAGES_LISTED),
        fenced(report["diff"]) if with_diff else "",
        _summary(report, with_diff) if report["dry_run"] else "",
    ]
    return "\n\n".join(filter(None, parts))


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
        **{target: promoted(target) for target in SCOPES},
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
        "blocked": "Cannot write to the file",
        "waiting": "Waiting for the next run",
    }
    shown = {**always, **{key: label for key, label in when_any.items() if counts[key]}}
    return [f"{label}: {counts[key]} entries" for key, label in shown.items()]


def _told(project: Project) -> dict[str, str]:
    return cache.load(project.context, f"told {project.root}", None) or {}


def _handles_to_report(plan: Plan, project: Project, named: Sequence[str]) -> set[str]:
    """The handles of the entries that were asked about, or whose verdict was not told before."""
    told, asked = _told(project), {name.lower() for name in named}
    changed = {event.handle for event in plan.events if event.action in ("held", "marked")}

    def is_news(verdict: Verdict) -> bool:
        entry = verdict.entry
        if asked & {entry.handle, entry.id.lower(), (verdict.group or "").lower()}:
            return True
        if verdict.action == "promote" or entry.handle in changed:
            return True
        # A rule that was said once is told of with what waits for the user.
        is_told = verdict.code == "heard" or told.get(entry.handle) == verdict.code
        return verdict.action == "skip" and not is_told

    return {verdict.entry.handle for verdict in plan.verdicts if is_news(verdict)}


def _lessons(plan: Plan) -> list[LoadedLesson]:
    found: dict[str, LoadedLesson] = {}
    for v in plan.verdicts:
        if v.action == "promote" and v.group and v.lesson and v.target:
            lesson = LoadedLesson(id=v.group, text=v.lesson, target=v.target, reason=v.reason)
            found.setdefault(v.group, lesson)
    for e in plan.events:
        if e.action in ("promoted", "moved") and (new := e.after):
            lesson = LoadedLesson(id=new.id, text=new.text, target=new.target, reason=e.reason)
            found.setdefault(new.id, lesson)
    return list(found.values())


def _names(report: Report, by_lesson: bool) -> dict[str, str]:
    """By handle, the one id to show: its lesson's, or its own unless another entry has that too."""
    uses = Counter((entry["id"] or "").lower() for entry in report["entries"])

    def name(entry: EntryVerdict) -> str:
        if entry["action"] == "promote" and entry["group"] and by_lesson:
            return entry["group"]
        return entry["id"] if entry["id"] and uses[entry["id"].lower()] == 1 else entry["handle"]

    return {entry["handle"]: name(entry) for entry in report["entries"]}


def _renamed(text: str, names: dict[str, str]) -> str:
    """Hints name an entry by its handle, which always works."""
    return re.sub(
        r"(?<= )\w+(?![\w/-])",
        lambda word: shlex.quote(names[word[0]]) if word[0] in names else word[0],
        text,
    )


def _banner(report: Report) -> str:
    is_dry_run, counts = report["dry_run"], report["counts"]
    heading = "🔍 Dry run: nothing was written" if is_dry_run else "✅ Memory Promotion complete"
    if counts["out_of_room"] and not is_dry_run and not any(counts[one] for one in SCOPES):
        heading = "⚠️ Memory is full: nothing was promoted"
    lines = [RULE, heading, RULE, *_tally(counts, is_dry_run), RULE]
    if counts["out_of_room"]:
        lines.append("There is no room for more lessons. Run /tidy-memory to make room.")
    lines += [f"Full log: {report['log']}"] if report["log"] else []
    return "\n".join(lines)


def _places(report: Report) -> dict[Scope, str]:
    return {
        GLOBAL: f"in every project, from {report['claude_md'] or USER_FILE_IN_FULL}",
        PROJECT: f"in this project, from {MEMORY_FILE}",
        TEAM: "for everyone in this repository, from the team file",
    }


def _lesson_lines(report: Report, target: Scope, names: dict[str, str]) -> list[str]:
    """A dry run makes no lesson and the log accounts for entries, so both give entries' ids."""
    by_lesson: dict[str | None, dict[str, None]] = {}
    for entry in (one for one in report["entries"] if one["action"] == "promote"):
        by_lesson.setdefault(entry["group"], {})[names[entry["handle"]]] = None
    return [
        f"  {one['text']}\n    {', '.join(by_lesson.get(one['id'], [one['id']]))}: {one['reason']}"
        for one in report["lessons"]
        if one["target"] == target
    ]


def _entry_lines(entry: EntryVerdict, names: dict[str, str]) -> str:
    place = "" if entry["id"] else f" ({entry['place']})"
    why = f"{names[entry['handle']]}{place}: {_renamed(entry['reason'], names)}"
    return f"  {entry['title']}\n    {why}" if entry["title"] else f"  {why}"


def _as_before(report: Report) -> str:
    skipped = (one for one in report["entries"] if one["action"] == "skip")
    count = sum(not one["is_news"] and one["code"] != "heard" for one in skipped)
    stay = "1 earlier entry is" if count == 1 else f"{count} earlier entries are"
    return f"{stay} still not promoted; `promote-memory plan` says why." if count else ""


def _summary(report: Report, shows_diff: bool) -> str:
    count = len(report["lessons"])
    lessons = {0: "No new lesson", 1: "1 lesson"}.get(count, f"{count} lessons")
    how = " Add --diff to see the exact changes." if report["diff"] and not shows_diff else ""
    return f"{lessons} would load. Nothing was written.{how}"
