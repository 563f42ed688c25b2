"""The writer's rule: text that we did not write is carried along, or it is copied first.

Copies are private and exact. Nothing masks or prunes them, and `undo` reads them.
A sync runs daily, so it copies only the lines that it replaces, and not their files."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping, Sequence

from promoter import disk
from promoter.context import is_state_file
from promoter.lessons import guard_comment
from promoter.lessons.lesson import Lesson
from promoter.lessons.note import own_lines, plain_lines
from promoter.lessons.target import BEGIN, END, HEADING
from promoter.store import files
from promoter.store.edit import JOURNAL, NOTE, REWRITTEN, Edit, fingerprint
from promoter.store.plan import IS_UNDO, SYNC_ACTIONS, Plan
from promoter.text.document import Document, decode

COPY_IS_KEPT = "An exact copy is kept at"


def path_of(edit: Edit, state_dir: str) -> str:
    return os.path.join(state_dir, "kept", edit.before, os.path.basename(edit.path))


def document_before(edit: Edit, state_dir: str) -> Document | None:
    """The file as the edit found it, if that is known."""
    data = disk.read(path_of(edit, state_dir))
    return decode(data or b"", edit.encoding) if fingerprint(data) == edit.before else None


def sides_of(edit: Edit, state_dir: str) -> tuple[str, str] | None:
    """The text before and after an edit: whole if there is a copy, or else around the change."""
    if before := document_before(edit, state_dir):
        return before.text, before.spliced(edit.splices).text
    return None if edit.surroundings is None else edit.excerpts()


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
    found = {edit.path: bytes_before(edit) for edit in edits}
    after = {edit.path: _lines(edit.applied_to(found[edit.path]), edit) for edit in edits}
    in_notes = {line for edit in edits if edit.role == NOTE for line in after[edit.path]}
    is_sync = any(event.action in SYNC_ACTIONS for event in plan.events)
    lossy, replaced = [], []
    for edit in edits:
        data = found[edit.path]
        if data is None:
            continue
        gone = set(_lines(data, edit) - after[edit.path])
        gone -= in_notes if edit.role == NOTE else set()
        if is_state_file(edit.path, state_dir) or not gone:
            continue
        if gone := gone - _ours(edit, plan, written, taken_back, state_dir):
            lossy += [edit] if gone - _our_suggestions(plan) else []
            if is_sync and edit.role == REWRITTEN:
                replaced.append(_replaced_lines(edit, data, gone))
            else:
                files.write_private(path_of(edit, state_dir), data, is_durable=True)
    if replaced:
        path = os.path.join(state_dir, "kept", "replaced-by-sync.txt")
        files.write_private(path, b"".join([disk.read(path) or b"", *replaced]), is_durable=True)
    way_back = "" if plan.undo == IS_UNDO else " `promote-memory undo` gives it back."
    if lossy and is_sync:
        return [f"All that was replaced is kept in {os.path.join(state_dir, 'kept')}.{way_back}"]
    return [
        f"{edit.path} held text that may be yours. "
        f"{COPY_IS_KEPT} {path_of(edit, state_dir)}.{way_back}"
        for edit in lossy
    ]


def bytes_before(edit: Edit) -> bytes | None:
    data = disk.read(edit.path)
    if fingerprint(data) != edit.before:
        raise files.Changed(edit.path)
    return data


def _replaced_lines(edit: Edit, data: bytes, gone: set[str]) -> bytes:
    lines = decode(data, edit.encoding).text.split("\n")
    lost = (line for line in lines if gone.intersection(plain_lines(line)))
    return Document("\n".join([f"==> {edit.path}", *lost, ""])).encode()


def _lines(data: bytes | None, edit: Edit) -> Counter[str]:
    return Counter(plain_lines(decode(data or b"", edit.encoding).text))


def _our_suggestions(plan: Plan) -> set[str]:
    """`undo` reads these from the copy too, but the user need not be told of it."""
    return {
        comment
        for lesson in (event.before for event in plan.events)
        if lesson and lesson.guard
        for comment in guard_comment.under(lesson.line, guard_comment.suggestion_of(lesson.guard))
    }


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
        if earlier.path == edit.path and (sides := sides_of(earlier, state_dir)):
            ours |= {*(Counter(plain_lines(sides[1])) - Counter(plain_lines(sides[0])))}
    return ours
