"""Searches entries, lessons, loaded instructions and Claude's notes. The best match comes first.

promote-memory search docker cache
promote-memory search --all 数据库"""

from __future__ import annotations

from typing import Annotated, Any, NamedTuple, TypedDict

from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.review.search import search
from promoter.rules.facts import KIND, Fact
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.open_work import standing_facts
from promoter.workspace.workspace import Workspace

_LISTED = 15


class Request(NamedTuple):
    query: Annotated[str, Word("what to look for", "WORDS", is_phrase=True)]
    all: Annotated[bool, Flag("in every project")] = False


class Result(TypedDict):
    results: list[dict[str, Any]]
    facts: list[Fact]


def run(context: Context, project: Project, request: Request) -> Result:
    results = search(project, request.query, request.all)
    found = {one["id"] for one in results if one["kind"] == KIND}
    facts = standing_facts(Workspace(project)) if found else []
    return {"results": results, "facts": [fact for fact in facts if fact["id"] in found]}


def as_text(result: Result) -> str:
    results = result["results"]
    lines = [
        f"{r['id']} ({r['kind']}, {r['status']}) {r['text']}\n    {r['file']}:{r['line']}"
        for r in results[:_LISTED]
    ]
    if len(results) > _LISTED:
        lines.append(f"… and {len(results) - _LISTED} more; in a shell, --json lists all.")
    return "\n".join(lines) or "Nothing found."
