"""Notes that nothing leads to, so that Claude never reads them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from promoter import disk
from promoter.editing.line_change import LineChange, subject_of
from promoter.hosts.claude_code.names import FEEDBACK
from promoter.lessons.lesson import PROJECT
from promoter.lessons.note import OtherNote
from promoter.review.finding import TIDY, Finding
from promoter.review.memory_index import has_room_for_a_line
from promoter.store import cache
from promoter.text.document import digest
from promoter.text.inert import inert, inert_title
from promoter.text.percent import unquote
from promoter.text.shorten import shortened
from promoter.workspace.their_notes import markdown_under, their_notes
from promoter.workspace.workspace import Workspace

_LOG_NAME = (
    r"(?i)\d{4}[-_]?[01]\d[-_]?[0-3]\d|(?<![a-z])(?:sessions?|logs?|handoffs?|daily)(?:/|[-_]?\d)"
)
_ARCHIVE_FOLDER = r"(?i)(?:^|/)_?archived?s?/"
_ARCHIVE = r"(?i)archive"
_ARCHIVE_INDEX = rf"{_ARCHIVE}|(?<![a-z])index\.md$"
_LOGS_LISTED = 2
# By their path in the memory directory.
_Notes = dict[str, OtherNote]


class _Orphan(NamedTuple):
    path: str
    subject: str
    is_rule: bool
    is_log: bool
    is_mentioned: bool
    title: str
    description: str


def orphans(workspace: Workspace, relinked: Set[str]) -> Iterator[Finding]:
    """Rules first, and logs last."""
    lost = [
        one
        for one in _cached_orphans(workspace)
        if one.path not in relinked and one.subject not in workspace.holds
    ]
    logs = tuple(one.path for one in lost if one.is_log)
    is_summed = len(logs) > _LOGS_LISTED
    has_room = has_room_for_a_line(workspace.lines.target(PROJECT))
    for one in sorted(lost, key=lambda one: (not one.is_rule, one.is_log)):
        if not (one.is_log and is_summed):
            what = "rule, so Claude does not follow it" if one.is_rule else "note"
            who = "no loaded line" if one.is_mentioned else "nothing"
            message = f"{who} links to this {what}: {one.description}"
            link = LineChange("link", one.path, title=one.title, text=one.description)
            yield Finding("orphan", None, message, TIDY, one.path, 1, link if has_room else None)
    if is_summed:
        message = f"nothing links to {len(logs):,} logs, such as this one; they cost nothing"
        fix = "to hear no more of them, move them into a folder called archive beside MEMORY.md"
        yield Finding("orphan", None, message, fix, logs[0], 1, files=logs)


def _cached_orphans(workspace: Workspace) -> list[_Orphan]:
    folder = workspace.project.memory_dir
    # Lines past the cut count as links too: `past_cut` tells of those.
    files = [workspace.project.memory_md, *(one.file for one in workspace.loaded.files)]
    texts = [
        workspace.files.text(file) for file in dict.fromkeys(files + workspace.loaded.deferred)
    ]

    def find() -> list[tuple[object, ...]]:
        notes = {_relative(note.path, folder): note for note in their_notes(workspace)}
        unreached = _unreached(workspace, notes, texts)
        rules = [one for one in _unloaded_rules(workspace, notes, texts) if one not in unreached]
        return [
            *(tuple(_described(note, folder, is_mentioned=False)) for note in unreached),
            *(tuple(_described(note, folder, is_mentioned=True)) for note in rules),
        ]

    paths = markdown_under(folder)
    stamp = digest(*texts, "\n".join(paths), repr([disk.stamp(path) for path in paths]))
    rows = cache.remembered(workspace.context, f"orphans in {folder}", stamp, find) if paths else []
    return [_Orphan(*row) for row in rows]


def _unreached(workspace: Workspace, notes: _Notes, loaded: list[str]) -> list[OtherNote]:
    left = dict(notes)
    indexes = [path for path in left if re.search(_ARCHIVE_INDEX, os.path.basename(path))]
    texts = [*loaded, *(workspace.files.text(left[path].path) for path in indexes)]
    deliberate = [
        path
        for path in indexes
        if ".md" in workspace.files.text(left[path].path) and left[path].type != FEEDBACK
    ]
    for path in deliberate:
        del left[path]
    while texts:
        texts = [workspace.files.text(left.pop(path).path) for path in _named_in(texts, left)]
    return [note for path, note in left.items() if not re.search(_ARCHIVE_FOLDER, path)]


def _unloaded_rules(workspace: Workspace, notes: _Notes, loaded: list[str]) -> list[OtherNote]:
    """Claude follows a rule only if loaded text links it. An archive holds those that are over."""
    rules = {path: note for path, note in notes.items() if _is_rule(note)}
    archives = [
        workspace.files.text(note.path)
        for path, note in notes.items()
        if path not in rules and re.search(_ARCHIVE, os.path.basename(path)) and not _is_log(path)
    ]
    named = set(_named_in([*loaded, *archives], rules))
    return [
        note
        for path, note in rules.items()
        if path not in named and not re.search(_ARCHIVE_FOLDER, path)
    ]


def _named_in(texts: list[str], notes: _Notes) -> list[str]:
    text = unquote("\n".join(texts)).lower()
    said = set(re.findall(r"\[\[[^\[\]|#]+|[\w.-]*\w(?:/(?![\w.-]))?", text))
    return [
        path
        for path, note in notes.items()
        if _names_of(path, note) & said
        or (re.search(r"[^\w.-]", name := os.path.basename(path)) and name.lower() in text)
    ]


def _is_rule(note: OtherNote) -> bool:
    return note.type == FEEDBACK or os.path.basename(note.path).startswith(FEEDBACK)


def _is_log(relative: str) -> bool:
    return bool(re.search(_LOG_NAME, relative))


def _names_of(relative: str, note: OtherNote) -> set[str]:
    """Its file, a wiki link, its folder, or a bare name that is no ordinary word."""
    *folders, file = relative.lower().split("/")
    stem = file.removesuffix(".md")
    bare = [stem] if "_" in stem or stem.count("-") > 1 else []
    return {
        file,
        f"[[{file}",
        f"[[{stem}",
        f"[[{note.name.lower()}",
        *bare,
        *(f"{f}/" for f in folders),
    }


def _described(note: OtherNote, folder: str, is_mentioned: bool) -> _Orphan:
    relative = _relative(note.path, folder)
    stem = os.path.basename(relative).removesuffix(".md")
    is_rule = _is_rule(note)
    first_line = next((line for line in note.body.split("\n") if line.strip("#- ")), stem)
    description = inert(shortened(note.description or first_line.strip("#-* ")[:400], 120))
    is_log = not is_rule and _is_log(relative)
    title = inert_title((note.name or stem)[:60])
    return _Orphan(
        note.path, subject_of(note.path), is_rule, is_log, is_mentioned, title, description
    )


def _relative(path: str, folder: str) -> str:
    return path[len(folder) + 1 :].replace(os.sep, "/")
