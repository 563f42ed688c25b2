"""Shows the paths in use, the room left, what the lessons cost and whether they worked, and
what needs attention, each with the command that mends it.

  promote-memory status --check   for scripts: exit 1 if there is a finding
  promote-memory status --all     every project, and the lessons that they share"""

from __future__ import annotations

import argparse
from typing import Any

from promoter.cli.output import show
from promoter.hosts.claude_code.project import Project
from promoter.verbs.status import overview, status


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="exit 1 if there is a finding")
    parser.add_argument(
        "--all", action="store_true", help="every project, with proposals for CLAUDE.md"
    )


def run(options: argparse.Namespace) -> int:
    project = Project(options.project)
    result = status(project)
    if options.all:
        result.update(overview(project))
    show(options, result, _render_overview(result) if options.all else render_status(result))
    has_findings = result["findings"] or any(row["findings"] for row in result.get("projects", ()))
    return int(bool(options.check and has_findings))


def render_status(result: dict[str, Any]) -> str:
    cost = result["cost"]
    entries = (f"{count} {code.replace('_', ' ')}" for code, count in result["entries"].items())
    room = (
        f"{r['used']:,} of {r['limit']:,} {name.replace('_', ' ')}"
        for name, r in result["room"].items()
    )
    facts = {
        "Project": result["project"],
        "Memory": result["memory_dir"],
        "CLAUDE.md": result["claude_md"],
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
    lines += ["", "Needs attention:" if result["findings"] else "Nothing needs attention."]
    for finding in result["findings"]:
        lines += [f"  {finding['code']}: {finding['message']}", f"      fix: {finding['fix']}"]
    lines += [f"Warning: {w['file']}:{w['line']}: {w['message']}" for w in result["warnings"]]
    lines += [f"Consider /tidy-memory: {result['tidy']}."] if result["tidy"] else []
    return "\n".join(lines)


def _render_overview(result: dict[str, Any]) -> str:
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
