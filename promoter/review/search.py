"""Entries and lessons, ranked by BM25."""

from __future__ import annotations

import math
import os
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from promoter.hosts.claude_code.project import Project
from promoter.journal.entry import Entry
from promoter.lessons.lesson import Lesson
from promoter.refusal import Refusal
from promoter.text import words
from promoter.text.inert import inert
from promoter.text.shorten import shortened
from promoter.workspace.open_work import work_states
from promoter.workspace.parse_cache import markdown_in
from promoter.workspace.projects import known_projects
from promoter.workspace.workspace import Workspace

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
_SUBSTRING_WEIGHT = 0.3


class _Item(NamedTuple):
    text: str
    result: dict[str, Any]


def search(project: Project, query: str, everywhere: bool) -> list[dict[str, Any]]:
    terms = words.terms(query) or frozenset(words.sequence(query))
    if not terms:
        raise Refusal("There is no word to search for", "Try: promote-memory search docker cache")
    workspace = Workspace(project)
    items = _entries(workspace, project.root) + [_lesson(one) for one in workspace.lessons]
    names = {kind.file for kind in workspace.kinds.values()}
    for known in known_projects(project) if everywhere else ():
        if known.memory_dir in (project.memory_dir, *project.older_memory_dirs()):
            continue
        items += map(_lesson, known.lessons)
        other = known.opened(project.context)
        journals = [
            p for p in markdown_in(known.memory_dir) if os.path.basename(p).lower() in names
        ]
        with suppress(Refusal):
            if other:
                items += _entries(Workspace(other), known.name)
            elif journals:
                items += _entries(Workspace(project, journals), known.name)
    unique = {(item.result["file"], item.result["line"]): item for item in items}
    return _ranked(list(unique.values()), terms)


def _ranked(items: list[_Item], terms: frozenset[str]) -> list[dict[str, Any]]:
    """A term inside a longer word counts a little: `cache` in `cache_dir`, or one character."""
    lowered = [item.text.lower() for item in items]
    average = sum(map(len, lowered)) / max(len(items), 1)
    scores: dict[int, float] = defaultdict(float)
    for term in terms:
        stem = term[:-1] if term.endswith("y") and len(term) > 3 else term
        counts = {
            index: words.sequence(text).count(term)
            or _SUBSTRING_WEIGHT * (len(term) > 3 or not term.isascii())
            for index, text in enumerate(lowered)
            if stem in text
        }
        counts = {index: count for index, count in counts.items() if count}
        rarity = math.log(1 + (len(items) - len(counts) + 0.5) / (len(counts) + 0.5))
        for index, count in counts.items():
            length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(lowered[index]) / average
            scores[index] += rarity * count * (_SATURATION + 1) / (count + _SATURATION * length)
    best_first = sorted(scores, key=scores.__getitem__, reverse=True)
    return [{**items[index].result, "score": round(scores[index], 3)} for index in best_first]


def _entries(workspace: Workspace, project: str) -> list[_Item]:
    states = work_states(workspace)
    promoted = {source.handle for lesson in workspace.lessons for source in lesson.sources}

    def status(entry: Entry) -> str:
        if entry.handle in promoted:
            return "promoted"
        return states.get(entry.handle) or (
            entry.written_status if entry.status == "open" else entry.status
        )

    return [
        _Item(
            f"{entry.id} {entry.title} {entry.text()}",
            {
                "id": entry.name,
                "kind": entry.kind,
                "status": status(entry),
                "text": inert(
                    shortened(" — ".join(filter(None, entry.text().split("\n")))[:600], 200)
                ),
                "project": project,
                "file": entry.file,
                "line": entry.line,
            },
        )
        for entry in workspace.entries
    ]


def _lesson(lesson: Lesson) -> _Item:
    result = {
        "id": lesson.id,
        "kind": "lesson",
        "status": "retired" if lesson.retired else f"live ({lesson.target})",
        "text": lesson.text,
        "project": lesson.project,
        "file": lesson.path,
        "line": 1,
    }
    return _Item(" ".join([lesson.id, lesson.text, *lesson.evidence.values()]), result)
