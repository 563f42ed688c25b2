"""Shows one lesson: its evidence, and what was seen before and since its promotion.

promote-memory show ERR-20260301-001"""

from __future__ import annotations

from typing import Annotated, NamedTuple, TypedDict

from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.review.guard_checks import guard_rows
from promoter.review.outcomes import outcomes
from promoter.review.said_again import times_said_again
from promoter.verbs.shared.options import Word
from promoter.workspace.lookup import lesson_named
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    id: Annotated[str, Word("a lesson, or its entry", "ID")]


class Result(TypedDict):
    """`counts` has a pair for each sign: before the promotion, and since."""

    id: str
    title: str
    rule: str
    target: str
    promoted: str
    retired: str
    pinned: bool
    note: str
    evidence: dict[str, str]
    counts: dict[str, list[int]]


def run(context: Context, project: Project, request: Request) -> Result:
    workspace = Workspace(project)
    groups = workspace.groups()
    lesson = lesson_named(request.id, groups)
    outcome = outcomes(workspace, [lesson])[lesson.id]
    was_said = (g for g in groups if g.name == lesson.id and g.members and lesson.kind == "rule")
    said_again = times_said_again(workspace).get(lesson.id, ())
    fires = sum(row["fires"] or 0 for row in guard_rows(workspace) if row["id"] == lesson.id)
    return {
        "id": lesson.id,
        "title": lesson.title,
        "rule": lesson.rule,
        "target": lesson.target,
        "promoted": lesson.promoted[:10],
        "retired": lesson.retired,
        "pinned": lesson.pinned,
        "note": lesson.path,
        "evidence": lesson.evidence,
        "counts": {
            "failures": [outcome.before, outcome.since],
            "corrections": [sum(group.occurrences() for group in was_said), len(said_again)],
            "guard_fires": [0, fires],
        },
    }


def as_text(result: Result) -> str:
    state = f"retired {result['retired']}" if result["retired"] else result["target"]
    lines = [f"{result['id']} ({state}) {result['title']}: {result['rule']}"]
    lines += [f"  {name}: {text}" for name, text in result["evidence"].items()]
    lines += [
        f"{name.replace('_', ' ')}: {before} before {result['promoted']}, {since} since"
        for name, (before, since) in result["counts"].items()
    ]
    return "\n".join([*lines, f"Its note: {result['note']}"])
