"""`status` as text."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Mapping, Set
from typing import Any

from promoter.hosts.claude_code.names import USER_FILE_IN_FULL
from promoter.review.finding import FindingCode
from promoter.review.said_again import in_conversations
from promoter.verbs.shared import followed_text

_ARCHIVED_LISTED = 5
_FILES_LISTED = 8
_FINDINGS_OF_A_KIND = 5
_SECRETS_LISTED = 3
_ADVICE_LISTED = 9
_ITEMS = {
    "rule": ("rule", "rules"),
    "fix": ("fix", "fixes"),
    "conflict": ("conflict", "conflicts"),
    "arrival": ("change from sync", "changes from sync"),
    "guard": ("guard", "guards"),
    "global": ("lesson for every project", "lessons for every project"),
    "team": ("lesson for the team", "lessons for the team"),
    "setting": ("question", "questions"),
    "tidy": ("change from /tidy-memory", "changes from /tidy-memory"),
}
_ENTRY_STATES = {
    "closed": "promoted or closed",
    "held": "held back",
    "heard": "said once",
    "budget": "waiting for room",
}
FINDING_LABELS: dict[FindingCode, str] = {
    "memory_off": "Memory is off",
    "hooks_off": "Hooks are off",
    "shadowed": "Older plugin in the way",
    "hook_fault": "A hook failed",
    "bad_target": "Cannot add lessons",
    "line_missing": "Line removed",
    "past_cut": "Too far down to load",
    "not_loaded": "Not loaded",
    "lesson_gone": "Lesson deleted",
    "path_gone": "Missing path",
    "recurring": "Failed again",
    "retired_loads": "Retired but loaded",
    "loads_twice": "Loads twice",
    "bad_note": "Damaged note",
    "dead_link": "Broken link",
    "conflict": "Conflict",
    "duplicate": "Duplicate",
    "stale": "Untouched task",
    "stranded": "Promoted but never loaded",
    "moved": "Project moved",
    "shared_memory": "Shared memory folder",
    "sync_conflict": "Sync conflict",
    "sync_failed": "Sync failed",
    "sync_waiting": "Waiting from sync",
    "not_synced": "Not synced",
    "said_again": "Said again",
    "guard_not_accepted": "Guard not accepted",
    "guard_lost": "Guard missing",
    "guard_hit_often": "Guard fires often",
    "secret": "Possible secret",
    "dead_import": "Broken import",
    "orphan": "Unlinked note",
    "near_cut": "Nearly full",
    "long_line": "Long line",
    "prose": "Long text in the index",
}


def render_status(result: Mapping[str, Any], is_short: bool = False) -> str:
    """The short form is for Claude Code, where a long one would scroll its opening away."""
    shown = {one["id"] for one in followed_text.listed(result["followed"]) if is_short}
    parts = (
        _opening(result),
        followed_text.in_status(result["followed"], result["not_counted"]),
        _lessons(result, shown),
        _guards(result["guards"], shown),
        _others(result),
        _cost(result) if is_short else _facts(result),
    )
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _opening(result: Mapping[str, Any]) -> list[str]:
    lines = [*_waiting(result), *_attention(result)]
    lines += [f"  Warning: {_placed(one, result)}" for one in result["warnings"]]
    lines += [f"  Consider /tidy-memory: {result['tidy']}."] if result["tidy"] else []
    if lines:
        return ["Needs attention:", *lines]
    unseen = "`status` misses most contradictions between rules; /tidy-memory looks for them."
    return ["Nothing needs attention.", *[unseen] * bool(result["loaded"])]


def _waiting(result: Mapping[str, Any]) -> list[str]:
    lines = []
    if kinds := [counted(count, *_ITEMS[kind]) for kind, count in result["inbox"].items()]:
        lines.append(f"  Waiting for your decision: {', '.join(kinds)}. Open: promote-memory inbox")
    messages, uncounted = result["unread"]["messages"], result["unread"]["uncounted_conversations"]
    if messages:
        yours = counted(messages, "message of yours is", "messages of yours are")
        count, them = "At least " * bool(uncounted) + yours, "it" if messages == 1 else "them"
        rest = counted(uncounted, "conversation", "conversations")
        to_count = f", with {rest} still to count" * bool(uncounted)
        lines.append(f"  {count} unread{to_count}. To learn from {them}: /promote-memory")
    elif uncounted:
        count = counted(uncounted, "conversation", "conversations")
        lines.append(f"  {count} may hold unread messages. To learn from them: /promote-memory")
    if ready := result["entries"].get("ready"):
        lines.append(
            f"  {counted(ready, 'entry is', 'entries are')} ready to promote: promote-memory apply"
        )
    return lines


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _lessons(result: Mapping[str, Any], shown: Set[str]) -> list[str]:
    """One that is `shown` with its counts is not repeated, unless there is more to say."""
    lines = [f"Lessons: {len(result['lessons'])} live, {len(result['retired'])} retired"]
    for lesson in result["lessons"]:
        flags = [lesson["target"], *(flag for flag in ("edited", "pinned") if lesson[flag])]
        flags += [] if lesson["loaded"] else ["not loaded"]
        has_news = flags != ["project"] or lesson["outcome"] or lesson["said_again"]
        if lesson["id"] in shown and not has_news:
            continue
        lines.append(f"  {lesson['id']} ({', '.join(flags)}) {lesson['text']}")
        lines += [f"      {lesson['outcome']}"] if lesson["outcome"] else []
        if count := lesson["said_again"]:
            lines.append(f"      {in_conversations(count)} since promotion")
    return lines


def _others(result: Mapping[str, Any]) -> list[str]:
    lines = []
    if sync := result["sync"]:
        last = f"last at {sync['last'][:16].replace('T', ' ')} UTC" if sync["last"] else "not yet"
        state = "this project is left out" if sync["is_left_out"] else last
        lines.append(f"Sync with {sync['remote']}: {state}")
    lines += _noticing(result["noticing"])
    if archived := result["archived"]:
        how = "To reopen one: promote-memory add 'TASK: …'"
        lines.append(f"Archived as untouched: {len(archived)}. {how}")
        lines += [f"  {a['id']} (on {a['on']}) {a['text']}" for a in archived[:_ARCHIVED_LISTED]]
    return lines


def _noticing(spent: Mapping[str, Any]) -> list[str]:
    today, lately = spent["today"], spent["last_30_days"]
    if not (spent["is_on"] or lately["messages"]):
        return []
    lines = [
        f"Noticing is {'on' if spent['is_on'] else 'off here'}. Today, in all projects: "
        f"{today['messages']:,} of at most {spent['daily_cap']:,} messages, {_tokens(today)}.",
        f"  In 30 days: {counted(lately['messages'], 'message', 'messages')}, {_tokens(lately)}.",
    ]
    if pause := spent["pause"]:
        lines.append(f"  Paused for {pause['minutes_left']} more minutes, since {pause['reason']}.")
    return lines


def _tokens(spent: Mapping[str, int]) -> str:
    return f"{spent['input_tokens']:,} input and {spent['output_tokens']:,} output tokens"


def entry_state(code: str) -> str:
    return _ENTRY_STATES.get(code, code.replace("_", " "))


def _cost(result: Mapping[str, Any]) -> list[str]:
    tokens = result["cost"]["total_tokens"]
    return [f"About {tokens:,} tokens load. For files and folders: !promote-memory status"]


def _facts(result: Mapping[str, Any]) -> list[str]:
    cost, below = result["cost"], f"\n{'':11}"
    entries = (f"{count} {entry_state(code)}" for code, count in result["entries"].items())
    room = (
        f"{r['used']:,} of {r['limit']:,} {name.replace('_', ' ')}"
        for name, r in result["room"].items()
    )
    journals = (_short(path, result) for path in result["journals"])
    facts = {
        "Project": result["project"],
        "Memory": result["memory_dir"],
        "State": _short(result["state_dir"], result),
        "Journals": below.join(journals) or "none; start one with /remember",
        "Entries": ", ".join(entries) or "none to promote",
        "Used": ", ".join(room),
        "Cost": f"{cost['total_characters']:,} characters "
        f"(about {cost['total_tokens']:,} tokens) per conversation,{below}"
        f"{min(cost['characters'], cost['total_characters']):,} of them in lessons",
    }
    if agents := result["agents"]:
        facts["Agents"] = ", ".join(f"{name} (seen {day})" for name, day in agents.items())
    return [*(f"{name:11}{value}" for name, value in facts.items()), *_loaded(result)]


def _guards(guards: list[Mapping[str, Any]], shown: Set[str]) -> list[str]:
    lines = [f"Guards: {sum(one['running'] for one in guards)} running"] if guards else []
    for one in (one for one in guards if not (one["running"] and one["show"] in shown)):
        fires = {None: "fires unknown", 1: "1 fire"}.get(one["fires"], f"{one['fires']} fires")
        state = fires if one["running"] else f"not running, {fires}"
        lines += [f"  {one['id']} ({state}) {one['rule']}", f"      {shlex.join(one['flags'])}"]
    return lines


def _loaded(result: Mapping[str, Any]) -> list[str]:
    """File by file. When they are many, a folder of rules is one row, and the smallest go."""
    groups: dict[str, list[Mapping[str, Any]]] = {}
    for one in result["loaded"]:
        path = _short(one["file"], result)
        head, rules, _ = path.partition("/rules/")
        is_folded = rules and len(result["loaded"]) > _FILES_LISTED
        groups.setdefault(head + rules if is_folded else path, []).append(one)
    sizes = {name: sum(one["characters"] for one in files) for name, files in groups.items()}
    largest = sorted(sizes, key=lambda name: -sizes[name])[:_FILES_LISTED]
    lines = []
    for name, files in groups.items():
        label = (
            f"{name} ({len(files)} files)" if len(files) > 1 else _short(files[0]["file"], result)
        )
        if name in largest:
            lines.append(f"{sizes[name]:>9,}  {files[0]['scope']:8}{label}")
    if rest := [name for name in groups if name not in largest]:
        size = sum(sizes[name] for name in rest)
        lines.append(f"{size:>9,}  in {len(rest)} more; in a shell, --json lists all")
    return lines


def _attention(result: Mapping[str, Any]) -> list[str]:
    secrets = [one for one in result["advice"] if one["code"] == "secret"]
    advice = [one for one in result["advice"] if one["code"] != "secret"]
    kinds = len({one["code"] for one in advice}) or 1
    lines = []
    left_out: Counter[str] = Counter()
    for found, most in (
        (secrets, _SECRETS_LISTED),
        (result["findings"], _FINDINGS_OF_A_KIND),
        (advice, len(advice) if len(advice) <= _ADVICE_LISTED else max(_ADVICE_LISTED // kinds, 2)),
    ):
        seen: Counter[str] = Counter()
        for one in found:
            label = FINDING_LABELS[one["code"]]
            seen[label] += 1
            if seen[label] > most and "files" not in one:
                left_out[label] += 1
            else:
                lines += [f"  {label}: {_placed(one, result)}", f"      fix: {one['fix']}"]
    if left_out:
        counts = ", ".join(f"{label} ({count:,})" for label, count in left_out.items())
        lines.append(f"  … and more: {counts}. In a shell, --json lists all.")
    return lines


def _placed(finding: Mapping[str, Any], result: Mapping[str, Any]) -> str:
    place = _short(finding["file"] or "", result)
    place += f":{finding['line']}" if finding["line"] else ""
    message = _with_short_paths(finding["message"], result).removeprefix(f"{place} ")
    return f"{place}: {message}" if place else str(message)


def _short(path: str, result: Mapping[str, Any]) -> str:
    return str(result["short_paths"].get(path, path))


def _with_short_paths(message: str, result: Mapping[str, Any]) -> str:
    for path in sorted(result["short_paths"], key=len, reverse=True):
        message = message.replace(f" {path}:", f" {_short(path, result)}:")
    return message


def render_overview(result: Mapping[str, Any]) -> str:
    lines = ["Lessons  Ready  Findings  Advice  Project"]
    for row in result["projects"]:
        ready, findings, advice = (
            "?" if row[key] is None else row[key] for key in ("ready", "findings", "advice")
        )
        name = f"{row['project']} ({row['error']})" if "error" in row else row["project"]
        lines.append(f"{row['lessons']:7}  {ready:>5}  {findings:>8}  {advice:>6}  {name}")
    for proposal in result["proposals"]:
        lines += ["", f"Proposed for {USER_FILE_IN_FULL}: {proposal['text']}"]
        lines += [f"  {copy['project']}: {copy['text']}" for copy in proposal["evidence"]]
        lines.append(f"  To accept: {proposal['fix']}")
    return "\n".join(lines)
