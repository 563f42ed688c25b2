"""The writer's rule: text that we did not write is carried along, or its file is copied first.

Copies are private and exact. Nothing masks or prunes them, and `undo` reads them."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping, Sequence

from promoter import disk
from promoter.lessons.lesson import Lesson
from promoter.lessons.note import own_lines, plain_lines
from promoter.lessons.target import BEGIN, END, HEADING
from promoter.store import accepted_guards, files
from promoter.store.edit import JOURNAL, NOTE, REWRITTEN, Edit, fingerprint
from promoter.store.plan import IS_UNDO, SYNC_ACTIONS, Plan
from promoter.text.document import Document, decode


def path_of(edit: Edit, state_dir: str) -> str:
    return os.path.join(state_dir, "kept", edit.before, os.path.basename(edit.path))


def document_before(edit: Edit, state_dir: str) -> Document | None:
    """The file as the edit found it, if that is known."""
    data = disk.read(path_of(edit, state_dir))
    return decode(data or b"", edit.encoding) if fingerprint(data) == edit.before else None


def keep(
    plan: Plan, written: Mapping[str, Lesson], taken_back: Sequence[Edit], state_dir: str
) -> list[str]:
    """Makes the copies that the plan calls for, and returns the messages that name them.

    A journal edit needs none: it changes a status, or takes out exactly what `add` wrote.
    """
    reversals = {(edit.path, edit.after, edit.before) for edit in taken_back}
    edits = [
        edit
        for edit in plan.edits
        if edit.role != JOURNAL and (edit.path, edit.before, edit.after) not in reversals
    ]
    found = {edit.path: _bytes_before(edit) for edit in edits}
    after = {edit.path: _lines(edit.applied_to(found[edit.path]), edit) for edit in edits}
    in_notes = {line for edit in edits if edit.role == NOTE for line in after[edit.path]}
    lossy = []
    for edit in edits:
        data = found[edit.path]
        if data is None:
            continue
        gone = set(_lines(data, edit) - after[edit.path])
        gone -= in_notes if edit.role == NOTE else set()
        gone = set() if edit.path == accepted_guards.path_in(state_dir) else gone
        is_lossy = bool(gone and gone - _ours(edit, plan, written, taken_back, state_dir))
        if is_lossy or edit.role == REWRITTEN:
            files.write_private(path_of(edit, state_dir), data, is_durable=True)
        if is_lossy:
            lossy.append(edit)
    way_back = "" if plan.undo == IS_UNDO else " `undo` gives it back."
    if lossy and any(event.action in SYNC_ACTIONS for event in plan.events):
        return [f"All that was replaced is kept in {os.path.join(state_dir, 'kept')}.{way_back}"]
    return [
        f"{edit.path} held text that may be yours. "
        f"An exact copy is kept at {path_of(edit, state_dir)}.{way_back}"
        for edit in lossy
    ]


def _bytes_before(edit: Edit) -> bytes | None:
    data = disk.read(edit.path)
    if fingerprint(data) != edit.before:
        raise files.Changed(edit.path)
    return data


def _lines(data: bytes | None, edit: Edit) -> Counter[str]:
    return Counter(plain_lines(decode(data or b"", edit.encoding).text))


def _ours(
    edit: Edit,
    plan: Plan,
    written: Mapping[str, Lesson],
    taken_back: Sequence[Edit],
    state_dir: str,
) -> set[str]:
    lessons = [event.before for event in plan.events if event.before]
    if edit.role == NOTE:
        first = next((lesson for lesson in lessons if lesson.path == edit.path), None)
        return own_lines(first, written.get(first.id)) if first else set()
    ours = {BEGIN, HEADING, END, *(lesson.line for lesson in lessons)}
    for earlier in taken_back:
        if earlier.path == edit.path and (before := document_before(earlier, state_dir)):
            after = before.spliced(earlier.splices)
            ours |= set(plain_lines(after.text)) - set(plain_lines(before.text))
    return ours
