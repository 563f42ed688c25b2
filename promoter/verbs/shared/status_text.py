"""`status` as text."""

from __future__ import annotations

import os
import shlex
from collections import Counter
from collections.abc import Mapping
from typing import Any

from promoter.hosts.claude_code.names import USER_FILE
from promoter.review.said_again import in_conversations

_ARCHIVED_LISTED = 5
_FILES_LISTED = 8
_FINDINGS_OF_A_KIND = 5
_SECRETS_LISTED = 3
_ADVICE_LISTED = 9


def render_status(result: Mapping[str, Any]) -> str:
    cost = result["cost"]
    entries = (f"{count} {code.replace('_', ' ')}" for code, count in result["entries"].items())
    room = (
        f"{r['used']:,} of {r['limit']:,} {name.replace('_', ' ')}"
        for name, r in result["room"].items()
    )
    facts = {
        "Project": result["project"],
        "Memory": result["memory_dir"],
        USER_FILE: result["claude_md"],
        "State": result["state_dir"],
        "Journals": f"\n{'':11}".join(result["journals"]) or "none; start one with /remember",
        "Entries": ", ".join(entries) or "none to promote",
        "Used": ", ".join(room),
        "Cost": f"{cost['total_characters']:,} characters "
        f"(about {cost['total_tokens']:,} tokens) per conversation, "
        f"{min(cost['characters'], cost['total_characters']):,} of them in lessons",
    }
    if agents := result["agents"]:
        facts["Agents"] = ", ".join(f"{name} (seen {day})" for name, day in agents.items())
    lines = [f"{name:11}{value}" for name, value in facts.items()]
    lines += _loaded(result)
    lines += ["", f"Lessons: {len(result['lessons'])} live, {len(result['retired'])} retired"]
    for lesson in result["lessons"]:
        flags = [lesson["target"], *(flag for flag in ("edited", "pinned") if lesson[flag])]
        flags += [] if lesson["loaded"] else ["not loaded"]
        lines.append(f"  {lesson['id']} ({', '.join(flags)}) {lesson['text']}")
        lines += [f"      {lesson['outcome']}"] if lesson["outcome"] else []
        if count := lesson["said_again"]:
            lines.append(f"      {in_conversations(count)} since promotion")
    lines += _guards(result["guards"])
    if sync := result["sync"]:
        last = f"last at {sync['last'][:16].replace('T', ' ')} UTC" if sync["last"] else "not yet"
        state = "this project is left out" if sync["is_left_out"] else last
        lines += ["", f"Sync with {sync['remote']}: {state}"]
    if archived := result["archived"]:
        lines += ["", f"Archived as untouched: {len(archived)}. To take one up, `add` it again."]
        lines += [f"  {a['id']} (on {a['on']}) {a['text']}" for a in archived[:_ARCHIVED_LISTED]]
    is_well = not (result["findings"] or result["advice"])
    lines += ["", "Nothing needs attention." if is_well else "Needs attention:"]
    if is_well and result["loaded"] and not result["tidy"]:
        lines.append("Code cannot see most conflicts between lines; /tidy-memory looks for them.")
    lines += _attention(result)
    lines += [f"Warning: {w['file']}:{w['line']}: {w['message']}" for w in result["warnings"]]
    lines += [f"Consider /tidy-memory: {result['tidy']}."] if result["tidy"] else []
    return "\n".join(lines)


def _guards(guards: list[Mapping[str, Any]]) -> list[str]:
    lines = ["", f"Guards: {sum(one['running'] for one in guards)} running"] if guards else []
    for one in guards:
        fires = {None: "fires unknown", 1: "1 fire"}.get(one["fires"], f"{one['fires']} fires")
        state = fires if one["running"] else f"not running, {fires}"
        lines += [f"  {one['id']} ({state}) {one['rule']}", f"      {shlex.join(one['flags'])}"]
    return lines


def _loaded(result: Mapping[str, Any]) -> list[str]:
    """File by file. When they are many, a folder of rules is one row, and the smallest go."""
    groups: dict[str, list[Mapping[str, Any]]] = {}
    for one in result["loaded"]:
        head, rules, _ = one["file"].partition(f"{os.sep}rules{os.sep}")
        is_folded = rules and len(result["loaded"]) > _FILES_LISTED
        groups.setdefault(head + rules if is_folded else one["file"], []).append(one)
    sizes = {name: sum(one["characters"] for one in files) for name, files in groups.items()}
    largest = sorted(sizes, key=lambda name: -sizes[name])[:_FILES_LISTED]
    lines = []
    for name, files in groups.items():
        label = f"{name} ({len(files)} files)" if len(files) > 1 else files[0]["file"]
        if name in largest:
            lines.append(f"{sizes[name]:>9,}  {files[0]['scope']:8}{_short(label, result)}")
    if rest := [name for name in groups if name not in largest]:
        lines.append(
            f"{sum(map(sizes.__getitem__, rest)):>9,}  in {len(rest)} more; --json lists all"
        )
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
            seen[one["code"]] += 1
            if seen[one["code"]] > most and "files" not in one:
                left_out[one["code"]] += 1
            else:
                lines += [f"  {one['code']}: {_placed(one, result)}", f"      fix: {one['fix']}"]
    if left_out:
        counts = ", ".join(f"{count:,} {code}" for code, count in left_out.items())
        lines.append(f"  … and more: {counts}. --json lists all.")
    return lines


def _placed(finding: Mapping[str, Any], result: Mapping[str, Any]) -> str:
    place = _short(finding["file"] or "", result)
    place += f":{finding['line']}" if finding["line"] else ""
    message = finding["message"].removeprefix(f"{place} ")
    return f"{place}: {message}" if place else str(message)


def _short(path: str, result: Mapping[str, Any]) -> str:
    """The memory directory is named at the top."""
    return path.removeprefix(result["memory_dir"] + os.sep)


def render_overview(result: Mapping[str, Any]) -> str:
    lines = ["Lessons  Ready  Findings  Advice  Project"]
    for row in result["projects"]:
        ready, findings, advice = (
            "?" if row[key] is None else row[key] for key in ("ready", "findings", "advice")
        )
        name = f"{row['project']} ({row['error']})" if "error" in row else row["project"]
        lines.append(f"{row['lessons']:7}  {ready:>5}  {findings:>8}  {advice:>6}  {name}")
    for proposal in result["proposals"]:
        lines += ["", f"Proposed for CLAUDE.md: {proposal['text']}"]
        lines += [f"  {copy['project']}: {copy['text']}" for copy in proposal["evidence"]]
        lines.append(f"  To accept: {proposal['fix']}")
    return "\n".join(lines)
