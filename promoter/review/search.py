"""Entries, lessons, loaded lines and Claude's notes, ranked by BM25."""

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
from promoter.review.their_text import their_lines
from promoter.text import words
from promoter.text.inert import inert
from promoter.text.secrets import masked
from promoter.text.shorten import shortened
from promoter.workspace.open_work import work_states
from promoter.workspace.parse_cache import markdown_in
from promoter.workspace.projects import known_projects
from promoter.workspace.team_lessons import team_lessons
from promoter.workspace.their_notes import their_notes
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
    items += _team(workspace) + _theirs(workspace, terms)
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
                there = Workspace(other)
                items += _entries(there, known.name) + _team(there) + _theirs(there, terms)
            elif journals:
                items += _entries(Workspace(project, journals), known.name)
    unique: dict[tuple[str, int], _Item] = {}
    for item in items:
        unique.setdefault((item.result["file"], item.result["line"]), item)
    return _ranked(list(unique.values()), terms)


def _ranked(items: list[_Item], terms: frozenset[str]) -> list[dict[str, Any]]:
    """A term inside a longer word counts a little: `cache` in `cache_dir`, or one character."""
    lowered = [item.text.lower() for item in items]
    average = sum(map(len, lowered)) / max(len(items), 1)
    scores: dict[int, float] = defaultdict(float)
    for term in terms:
        stem = _stem(term)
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


def _stem(term: str) -> str:
    return term[:-1] if term.endswith("y") and len(term) > 3 else term


def _theirs(workspace: Workspace, terms: frozenset[str]) -> list[_Item]:
    """A loaded line is one result. So is a note, at its line that has the most terms."""

    def result(kind: str, status: str, file: str, line: int, text: str) -> dict[str, Any]:
        return {
            "id": os.path.basename(file),
            "kind": kind,
            "status": status,
            "text": inert(shortened(text.strip("#-* \r")[:600], 200)),
            "project": workspace.project.root,
            "file": file,
            "line": line,
        }

    def hits(text: str) -> int:
        return sum(_stem(term) in text.lower() for term in terms)

    items = [
        _Item(one.text, result("line", f"loaded ({one.scope})", one.file, one.number, one.text))
        for one in their_lines(workspace)
        if hits(one.text)
    ]
    loaded = {one.file for one in workspace.loaded.files}
    for note in their_notes(workspace):
        text = workspace.files.text(note.path)
        if note.path not in loaded and hits(text):
            lines = (text := masked(text)).split("\n")
            row = max(
                range(len(lines)),
                key=lambda row: (hits(lines[row]), not lines[row].startswith("name:")),
            )
            items.append(
                _Item(text, result("note", note.type or "untyped", note.path, row + 1, lines[row]))
            )
    return items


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


def _team(workspace: Workspace) -> list[_Item]:
    return [
        _Item(
            " ".join([one.text, *one.errors]),
            {
                "id": one.id,
                "kind": "lesson",
                "status": "live (team)",
                "text": one.text,
                "project": workspace.project.root,
                "file": one.file,
                "line": one.line,
            },
        )
        for one in team_lessons(workspace)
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
