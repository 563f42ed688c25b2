"""Entries, lessons, loaded lines and Claude's notes, ranked by BM25."""

from __future__ import annotations

import math
import os
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from promoter.hosts.claude_code.project import Project
from promoter.journal.entry import Entry
from promoter.lessons.lesson import Lesson
from promoter.refusal import Refusal
from promoter.review.rule_names import RuleNames
from promoter.review.secrets_and_repeats import their_lines
from promoter.review.word_matches import occurrences
from promoter.text import words
from promoter.text.inert import inert
from promoter.text.secrets import masked
from promoter.text.shorten import shortened
from promoter.workspace.current_wording import with_current_wording
from promoter.workspace.open_work import work_states
from promoter.workspace.parse_cache import markdown_in
from promoter.workspace.projects import known_projects
from promoter.workspace.team_lessons import team_lessons
from promoter.workspace.their_notes import their_notes
from promoter.workspace.workspace import Workspace

_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75


class _Item(NamedTuple):
    text: str
    result: dict[str, Any]


def search(project: Project, query: str, everywhere: bool) -> list[dict[str, Any]]:
    """In a result, `show` names its rule and `handle` its entry, in the project of `memory_dir`."""
    terms = words.as_written(query)
    if not terms:
        raise Refusal("There is no word to search for", "Try: promote-memory search docker cache")
    workspace = Workspace(project)
    items = _entries(workspace, project.root, project.memory_dir)
    items += [_lesson(one, project.memory_dir, workspace) for one in workspace.lessons]
    items += _team(workspace) + _loaded_lines_and_notes(workspace, terms)
    names = {kind.file for kind in workspace.kinds.values()}
    for known in known_projects(project) if everywhere else ():
        if known.memory_dir in (project.memory_dir, *project.older_memory_dirs()):
            continue
        other, there = known.opened(project.context), None
        with suppress(Refusal):
            there = Workspace(other) if other else None
        items += [_lesson(one, known.memory_dir, there) for one in known.lessons]
        journals = [
            p for p in markdown_in(known.memory_dir) if os.path.basename(p).lower() in names
        ]
        with suppress(Refusal):
            if there:
                entries = _entries(there, known.name, known.memory_dir)
                items += entries + _team(there) + _loaded_lines_and_notes(there, terms)
            elif journals and not other:
                items += _entries(Workspace(project, journals), known.name, known.memory_dir)
    unique: dict[tuple[str, int], _Item] = {}
    for item in items:
        unique.setdefault((item.result["file"], item.result["line"]), item)
    return _ranked(list(unique.values()), terms)


def _ranked(items: list[_Item], terms: list[str]) -> list[dict[str, Any]]:
    average = sum(len(item.text) for item in items) / max(len(items), 1)
    scores: dict[int, float] = defaultdict(float)
    for counts in occurrences(terms, [item.text for item in items]):
        rarity = math.log(1 + (len(items) - len(counts) + 0.5) / (len(counts) + 0.5))
        for index, count in counts.items():
            length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(items[index].text) / average
            scores[index] += rarity * count * (_SATURATION + 1) / (count + _SATURATION * length)
    best_first = sorted(scores, key=lambda index: (-scores[index], index))
    return [{**items[index].result, "score": round(scores[index], 3)} for index in best_first]


def _hits(terms: list[str], texts: list[str]) -> Counter[int]:
    """How many of the terms each text has, by index."""
    return Counter(index for counts in occurrences(terms, texts) for index in counts)


def _loaded_lines_and_notes(workspace: Workspace, terms: list[str]) -> list[_Item]:
    """A loaded line is one result. So is a note, at its line that has the most terms."""
    names = RuleNames(workspace)

    def result(kind: str, status: str, file: str, line: int, text: str) -> dict[str, Any]:
        return {
            "id": os.path.basename(file),
            "kind": kind,
            "status": status,
            "text": inert(shortened(text.strip("#-* \r")[:600], 200)),
            "project": workspace.project.root,
            "file": file,
            "line": line,
            "memory_dir": workspace.project.memory_dir,
            "show": names.at(file, line) if kind == "line" else None,
        }

    lines = list(their_lines(workspace))
    items = [
        _Item(one.text, result("line", f"loaded ({one.scope})", one.file, one.number, one.text))
        for one in (lines[index] for index in sorted(_hits(terms, [one.text for one in lines])))
    ]
    loaded = {one.file for one in workspace.loaded.files}
    notes = [note for note in their_notes(workspace) if note.path not in loaded]
    texts = [workspace.files.text(note.path) for note in notes]
    found = {notes[index]: masked(texts[index]) for index in sorted(_hits(terms, texts))}
    hits = _hits(terms, [line for text in found.values() for line in text.split("\n")])
    start = 0
    for note, text in found.items():
        rows = text.split("\n")
        ranks = [(hits[start + n], not row.startswith("name:")) for n, row in enumerate(rows)]
        best = ranks.index(max(ranks))
        status = note.type or "untyped"
        items.append(_Item(text, result("note", status, note.path, best + 1, rows[best])))
        start += len(rows)
    return items


def _entries(workspace: Workspace, project: str, memory_dir: str) -> list[_Item]:
    states, names = work_states(workspace), RuleNames(workspace)

    def status(entry: Entry) -> str:
        if names.of_entry(entry.handle):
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
                "memory_dir": memory_dir,
                "show": names.of_entry(entry.handle),
                "handle": entry.handle,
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
                "memory_dir": workspace.project.memory_dir,
                "show": one.id if one.is_loaded else None,
            },
        )
        for one in team_lessons(workspace)
    ]


def _lesson(lesson: Lesson, memory_dir: str, workspace: Workspace | None) -> _Item:
    present = with_current_wording(workspace, lesson).text if workspace else lesson.text
    result = {
        "id": lesson.id,
        "kind": "lesson",
        "status": "retired" if lesson.retired else f"live ({lesson.target})",
        "text": lesson.text,
        "project": lesson.project,
        "file": lesson.path,
        "line": 1,
        "memory_dir": memory_dir,
        "show": lesson.id,
        "present_text": present,
    }
    texts = dict.fromkeys((lesson.text, present))
    return _Item(" ".join([lesson.id, *texts, *lesson.evidence.values()]), result)
