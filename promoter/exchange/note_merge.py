"""Merges the notes of lessons by lesson id, whatever their files are called."""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from promoter.exchange.folder import Texts
from promoter.exchange.text_merge import Conflict, TextMerger, both_changed, picked
from promoter.lessons.lesson import Lesson
from promoter.lessons.note import own_lines, plain_lines, read_note, render_note

NOTE_NAME = r"(?:errors|learnings|guards)/[^/]+\.md"


class Note(NamedTuple):
    """Its lesson's path is relative."""

    lesson: Lesson
    text: str

    @property
    def name(self) -> str:
        return self.lesson.link


Notes = dict[str, Note]


def notes_in(texts: Texts) -> Notes:
    notes: Notes = {}
    for name in sorted(texts):
        if re.fullmatch(NOTE_NAME, name) and (lesson := _lesson_in(name, texts[name])):
            notes.setdefault(lesson.id, Note(lesson, texts[name]))
    return notes


@lru_cache(maxsize=1024)
def _lesson_in(name: str, text: str) -> Lesson | None:
    with suppress(ValueError):
        note = read_note(text, os.path.join(*name.split("/")))
        return note if isinstance(note, Lesson) else None
    return None


def merged_notes(
    base: Notes, ours: Notes, theirs: Notes, taken: Collection[str], merger: TextMerger, today: str
) -> Notes:
    """`taken` are the names of other files."""
    notes: Notes = {}
    names = {name.lower() for name in taken}
    owners: dict[str, str] = {}
    for lesson_id in {**theirs, **ours}:
        versions = base.get(lesson_id), ours.get(lesson_id), theirs.get(lesson_id)
        if not (note := _merged_note(*versions, merger)):
            continue
        handles = [] if note.lesson.retired else [one.handle for one in note.lesson.sources]
        twin = next((notes[owners[one]] for one in handles if one in owners), None)
        if twin and lesson_id not in theirs:
            notes[twin.lesson.id] = _with_sources_of(twin, note)
            reason = f"the same entry was also promoted as {twin.lesson.id}"
            note = _changed(note, retired=today, reason=reason, guard=None)
        elif lesson_id in theirs:
            owners.update(dict.fromkeys(handles, lesson_id))
        while note.name.lower() in names:
            suffix = re.sub(r"\W", "", lesson_id[2:])
            path = f"{note.lesson.path.removesuffix('.md')}_{suffix}.md"
            note = note._replace(lesson=note.lesson._replace(path=path))
        names.add(note.name.lower())
        notes[lesson_id] = note
    return notes


def _merged_note(
    base: Note | None, ours: Note | None, theirs: Note | None, merger: TextMerger
) -> Note | None:
    if not both_changed(base, ours, theirs):
        return picked(base, ours, theirs)
    if not (ours and theirs):
        return ours or theirs
    from promoter.lessons import front_matter

    if ours.lesson.reworded > theirs.lesson.reworded:
        # Where both changed a field the second wins, which must be the later wording.
        ours, theirs = theirs, ours
    mine, other = ours.lesson, theirs.lesson
    # With no merge base, whatever only one side has counts as new.
    old = base.lesson if base else mine._replace(**Lesson._field_defaults)
    lesson = Lesson._make(map(picked, old, mine, other))
    added = (one for one in mine.sources if one not in old.sources and one not in lesson.sources)
    lesson = lesson._replace(sources=(*lesson.sources, *added))
    lesson = lesson._replace(guard=None) if lesson.retired else lesson
    was, ours_body, theirs_body = (
        front_matter.split(note.text)[1] if note else "" for note in (base, ours, theirs)
    )
    body = merger.merged(ours.name, was, ours_body, theirs_body)
    lost = [
        str(getattr(mine, field))
        for field in ("title", "rule", "guard", "reason")
        if getattr(mine, field) not in ("", None, getattr(lesson, field))
        if not base or getattr(mine, field) != getattr(old, field)
    ]
    if lost and not lesson.retired:
        merger.conflicts.append(Conflict(ours.name, "\n".join(lost), lesson.text))
    known = {*own_lines(mine, mine), *plain_lines(f"{base.text if base else ''}\n{theirs.text}")}
    lost += [line for line in plain_lines(front_matter.split(ours.text)[0]) if line not in known]
    body += "".join(f"\n\n> Another version said: {line}" for line in lost if line not in body)
    text = f"---\n{front_matter.split(theirs.text)[0].strip()}\n---\n\n{body.strip()}\n"
    read = _lesson_in(theirs.name, text) or other
    lesson = lesson._replace(evidence=read.evidence)
    return Note(lesson, render_note(lesson, text))


def _with_sources_of(note: Note, other: Note) -> Note:
    handles = {one.handle for one in note.lesson.sources}
    added = [one for one in other.lesson.sources if one.handle not in handles]
    return _changed(note, sources=(*note.lesson.sources, *added)) if added else note


def _changed(note: Note, **fields: Any) -> Note:
    lesson = note.lesson._replace(**fields)
    return Note(lesson, render_note(lesson, note.text))
