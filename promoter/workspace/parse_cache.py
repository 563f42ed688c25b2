"""Journals and notes from disk, parsed once for each state of the file."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from promoter import disk
from promoter.context import Context
from promoter.journal.entry import Entry, Notice
from promoter.journal.vocabulary import Vocabulary
from promoter.lessons.lesson import Lesson, unflatten
from promoter.lessons.note import OtherNote, read_note
from promoter.refusal import Refusal
from promoter.rules.gist import Gist, gist_of
from promoter.store import cache
from promoter.text.document import decode, digest, is_binary


class Notes(NamedTuple):
    lessons: list[Lesson]
    others: list[OtherNote]
    notices: list[Notice]


def load_journal(
    context: Context, path: str, data: bytes, identity: str, vocabulary: Vocabulary
) -> tuple[list[tuple[Entry, Gist]], list[Notice]]:
    def parse(text: str) -> tuple[list[Any], list[Any]]:
        from promoter.journal.reader import read_journal

        entries, notices = read_journal(text, path, identity, vocabulary)
        rows = [(tuple(e), tuple(gist_of(e, vocabulary.kinds[e.kind]))) for e in entries]
        return rows, [tuple(notice) for notice in notices]

    stamp, content = digest(identity, repr(vocabulary.table)), digest(data)
    was, rows, notices, keys = cache.load(context, path, stamp) or ("", [], [], [])
    if was != content:
        from promoter.workspace.entry_cache import parse_changed

        document = decode(data)
        if document.fault:
            return [], [Notice(path, 1, f"not read: {document.fault}; save it as UTF-8")]
        if is_binary(document):
            raise Refusal(f"{path} is a binary file, not a journal", "Move or rename it.")
        (rows, notices), keys = parse_changed(document.text, dict(zip(keys, rows)), parse)
        cache.save(context, path, stamp, (content, rows, notices, keys))
    entries = [(Entry._make(entry), Gist._make(gist)) for entry, gist in rows]
    return entries, [Notice(*notice) for notice in notices]


def note_paths(home: str) -> list[str]:
    folders = (os.path.join(home, name) for name in ("errors", "learnings"))
    return [path for folder in folders for path in markdown_in(folder)]


def markdown_in(folder: str) -> list[str]:
    return [os.path.join(folder, name) for name in disk.names(folder) if name.endswith(".md")]


def load_notes(context: Context, paths: list[str], label: str = "notes") -> Notes:
    def parse() -> tuple[list[Any], list[Any], list[Any]]:
        lessons, others, notices = [], [], []
        for path in paths:
            try:
                note = read_note(decode(disk.read(path) or b"").text, path)
            except (ValueError, Refusal) as error:
                notices.append((path, 1, f"this note is not read: {error}"))
                continue
            if isinstance(note, Lesson):
                lessons.append(note.flat())
            else:
                others.append(tuple(note))
        return lessons, others, notices

    if not paths:
        return Notes([], [], [])
    stamp = digest(repr([(path, disk.stamp(path)) for path in paths]))
    lessons, others, notices = cache.remembered(context, f"{label} from {paths[0]}", stamp, parse)
    return Notes(
        [unflatten(lesson) for lesson in lessons],
        [OtherNote(*other) for other in others],
        [Notice(*notice) for notice in notices],
    )
