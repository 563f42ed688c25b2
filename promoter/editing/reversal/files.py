"""Takes a run's change out of the files that it rewrote. Whatever was written since stays."""

from __future__ import annotations

import os
from collections.abc import Callable

from promoter import disk
from promoter.editing.changeset import Changeset
from promoter.editing.reversal.records import Reversed, reversed_json, reversed_lines
from promoter.journal.entry_headings import starts_entry, with_lent_headings, without_lent_headings
from promoter.refusal import Refusal
from promoter.store import copies
from promoter.store.edit import ABSENT, REWRITTEN, Edit, fingerprint
from promoter.store.plan import Event
from promoter.store.surroundings import form_of
from promoter.text.document import BOM, Document


def is_unchanged(edit: Edit) -> bool:
    return fingerprint(disk.read(edit.path)) == edit.after


class FileReversal:
    """It follows the reversal of lessons. `kept` are the events that could not be taken back.

    A note is taken back whole or not at all, and the lines that link to it go with it.
    """

    def __init__(self, changes: Changeset, kept: list[Event]) -> None:
        self.changes, self.files = changes, changes.workspace.files
        self.state_dir = changes.workspace.project.state_dir
        self.staying_notes: list[str] = []
        self.is_whole = True
        self._kept_lines = {one.line for e in kept for one in (e.before, e.after) if one}

    def take_back(self, edits: list[Edit]) -> None:
        rewritten = [edit for edit in edits if edit.role == REWRITTEN]
        for edit in sorted(rewritten, key=lambda edit: not self._is_note(edit.path)):
            if self.files.data(edit.path) is None and edit.after != ABSENT:
                if edit.before != ABSENT:
                    self._leave(f"{edit.path} was deleted after that run, and is not restored.")
                continue
            text, is_whole = self._reversed(edit)
            if not is_whole and self._is_note(edit.path):
                self.staying_notes.append(edit.path)
                self._leave(f"{edit.path} was edited since, and stays as it is.")
                continue
            if not is_whole:
                self._leave(f"Some of the change to {edit.path} stays: the file was edited since.")
            self.changes.rewrite(edit.path, text if text.strip() or edit.before != ABSENT else None)

    def _leave(self, why: str) -> None:
        self.is_whole = False
        self.changes.warn(why)

    def _reversed(self, edit: Edit) -> Reversed:
        now, form = self.changes.text(edit.path), form_of(edit.path, self.state_dir)
        if is_unchanged(edit):
            after = self.files.text(edit.path)
            before = Document(after).spliced(edit.reversed().splices).text
        elif form == "other" or (edit.before == ABSENT and self._is_note(edit.path)):
            return Reversed(now, False)
        else:
            before, after = self._sides(edit)
        if form == "markdown":
            is_settled = self._settled_lines(edit.path)
            before, after = _without(before, after, is_settled), _without(after, before, is_settled)
        if now == after:
            return Reversed(before, True)
        if form == "markdown":
            return self._by_blocks(edit.path, now, before, after)
        return (reversed_json if form == "json" else reversed_lines)(now, before, after)

    def _sides(self, edit: Edit) -> tuple[str, str]:
        if sides := copies.sides_of(edit, self.state_dir):
            return sides
        copy = copies.path_of(edit, self.state_dir)
        message = f"{edit.path} has changed since, and its copy {copy} is gone"
        hint = "Put the copy back, or take out one lesson with `promote-memory undo ID`."
        raise Refusal(message, hint)

    def _by_blocks(self, path: str, now: str, before: str, after: str) -> Reversed:
        from promoter.text.block_merge import merge_blocks
        from promoter.text.blocks import split_lines

        workspace, lines = self.changes.workspace, split_lines(self.files.text(path))
        members = workspace.members_of(path) if path in workspace.journals else []
        headings = {
            line.rstrip("\r\n") for m in members for line in lines[m.entry.line - 1 : m.entry.line]
        }
        vocabulary = workspace.vocabulary
        base, ours, theirs = (with_lent_headings(one, vocabulary) for one in (after, now, before))
        merged = merge_blocks(
            base, ours, theirs, lambda line: line in headings or starts_entry(line, vocabulary)
        )
        return Reversed(without_lent_headings(merged.text), not merged.in_doubt)

    def _settled_lines(self, path: str) -> Callable[[str], bool]:
        """Recognises the lines that undoing their lesson or note has already handled."""
        on_disk, now = (
            set(text.splitlines()) for text in (self.files.text(path), self.changes.text(path))
        )
        staying = (one for one in self.changes.lessons.values() if one.path in self.staying_notes)
        lines = (on_disk ^ now) | self._kept_lines | {lesson.line for lesson in staying}
        names = (os.path.relpath(note, os.path.dirname(path)) for note in self.staying_notes)
        links = [f"]({name.replace(os.sep, '/')})" for name in names]
        return lambda line: bool(line) and (line in lines or any(link in line for link in links))

    def _is_note(self, path: str) -> bool:
        return self.files.text(path).removeprefix(BOM).startswith(("---\n", "---\r\n"))


def _without(text: str, other: str, is_settled: Callable[[str], bool]) -> str:
    """One side of a change, without the settled lines in which it differs from the other."""
    others = set(other.splitlines())
    return "".join(
        line
        for line in text.splitlines(keepends=True)
        if (bare := line.rstrip("\r\n")) in others or not is_settled(bare)
    )
