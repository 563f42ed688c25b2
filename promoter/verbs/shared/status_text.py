"""`status` as text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from promoter.hosts.claude_code.names import USER_FILE

_ARCHIVED_LISTED = 5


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
        "Cost": f"{cost['characters']:,} characters "
        f"(about {cost['tokens']:,} tokens) per conversation",
    }
    lines = [f"{name:11}{value}" for name, value in facts.items()]
    lines += ["", f"Lessons: {len(result['lessons'])} live, {len(result['retired'])} retired"]
    for lesson in result["lessons"]:
        flags = [lesson["target"], *(flag for flag in ("edited", "pinned") if lesson[flag])]
        flags += [] if lesson["loaded"] else ["not loaded"]
        lines.append(f"  {lesson['id']} ({', '.join(flags)}) {lesson['text']}")
        lines += [f"      {lesson['outcome']}"] if lesson["outcome"] else []
    if archived := result["archived"]:
        lines += ["", f"Archived as untouched: {len(archived)}. To take one up, `add` it again."]
        lines += [f"  {a['id']} (on {a['on']}) {a['text']}" for a in archived[:_ARCHIVED_LISTED]]
    lines += ["", "Needs attention:" if result["findings"] else "Nothing needs attention."]
    for finding in result["findings"]:
        lines += [f"  {finding['code']}: {finding['message']}", f"      fix: {finding['fix']}"]
    lines += [f"Warning: {w['file']}:{w['line']}: {w['message']}" for w in result["warnings"]]
    lines += [f"Consider /tidy-memory: {result['tidy']}."] if result["tidy"] else []
    return "\n".join(lines)


def render_overview(result: Mapping[str, Any]) -> str:
    lines = ["Lessons  Ready  Findings  Project"]
    for row in result["projects"]:
        ready, findings = ("?" if row[key] is None else row[key] for key in ("ready", "findings"))
        name = f"{row['project']} ({row['error']})" if "error" in row else row["project"]
        lines.append(f"{row['lessons']:7}  {ready:>5}  {findings:>8}  {name}")
    for proposal in result["proposals"]:
        lines += ["", f"Proposed for CLAUDE.md: {proposal['text']}"]
        lines += [f"  {copy['project']}: {copy['text']}" for copy in proposal["evidence"]]
        lines.append(f"  To accept: {proposal['fix']}")
    return "\n".join(lines)
