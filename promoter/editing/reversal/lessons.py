"""Takes back what one event did to a lesson: its note, its line and its entries' marks."""

from __future__ import annotations

import os

from promoter.editing import budget
from promoter.editing.changeset import Changeset
from promoter.journal.entry import Entry
from promoter.lessons.guard_comment import suggestion_of
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Lesson
from promoter.lessons.note import own_lines, plain_lines, read_note
from promoter.lessons.target import Target
from promoter.refusal import Refusal
from promoter.store import copies
from promoter.store.edit import Edit
from promoter.store.history import History
from promoter.store.plan import Event, Hold, Mark
from promoter.text.document import Document
from promoter.workspace.short_paths import short_path

_HELD = "you undid this. To bring it back: promote-memory apply {}"
_LINE_IS_BACK = {
    "reworded": "has its earlier wording again",
    "removed": "is back",
    "moved": "is back in its place",
    "linked": "is no longer linked",
}
_LOADS_FOR = {PROJECT: "this project", GLOBAL: "every project", TEAM: "the team"}


class LessonReversal:
    """`is_intact`: no file has changed since the run, so all will get their earlier bytes."""

    def __init__(self, changes: Changeset, history: History, is_intact: bool) -> None:
        self.changes, self.workspace, self.history = changes, changes.workspace, history
        self.is_intact = is_intact
        self.unmarked: set[str] = set()

    def take_back(self, event: Event) -> bool:
        """False if the lesson has to stay."""
        if event.action in ("closed", "held"):
            self.changes.events.append(
                Event(event.subject, "undone", f"no longer {event.action}", handle=event.handle)
            )
            state = "is open again" if event.action == "closed" else "is no longer held back"
            self.changes.messages.append(f"{event.subject} {state}.")
        elif not event.after and event.action in _LINE_IS_BACK and self.is_intact:
            self.changes.messages.append(f"{event.subject} {_LINE_IS_BACK[event.action]}.")
        if event.after and not self._restore(event, event.after):
            return False
        for mark in event.marks:
            if mark.handle not in self.unmarked:
                self.unmarked.add(mark.handle)
                self._unmark(mark, event.subject)
        if event.after:
            earlier = {source.handle for source in event.before.sources} if event.before else set()
            handles = {source.handle for source in event.after.sources} - earlier
            statuses = {mark.handle: mark.status for mark in event.marks}
            self.changes.holds += [
                Hold(h, statuses.get(h, ""), _HELD.format(h)) for h in sorted(handles)
            ]
        return True

    def restore_edited_lines(self, edit: Edit, events: list[Event]) -> None:
        """Lessons' lines that someone had edited when the run replaced them, from its copy."""
        changes, state_dir = self.changes, self.workspace.project.state_dir
        if not (before := copies.document_before(edit, state_dir)):
            return
        for lesson in (event.before for event in events if event.before):
            current = changes.lessons.get(lesson.id)
            if not current or current.retired or changes.lines.target_of(lesson).path != edit.path:
                continue
            target = Target(lesson.target, edit.path, before)
            was = target.locate([lesson]).get(lesson.id)
            if not (was and was.is_edited and was.is_ours) or lesson.retired:
                continue
            line = target.lines[was.row]
            is_back = line in changes.lines.target_of(lesson).lines
            if not is_back and not changes.reword_line(current, line):
                copy = copies.path_of(edit, state_dir)
                changes.messages.append(f"The earlier line of {lesson.id} is kept in {copy}.")

    def restore_suggestions(self, edit: Edit, events: list[Event]) -> None:
        """The guards that the team file suggested before the run, unless they changed since."""
        changes, lines = self.changes, self.workspace.lines
        copy = copies.document_before(edit, self.workspace.project.state_dir)
        for before, after in ((event.before, event.after) for event in events):
            current = before and changes.lessons.get(before.id)
            if not (before and after and current and current.target == TEAM == before.target):
                continue
            if lines.target_of(current).path != edit.path:
                continue
            if copy:
                was = _suggestion_in(copy, before)
                left = _suggestion_in(copy.spliced(edit.splices), after)
            else:
                # A run that takes a suggestion away leaves a copy, so this one at most added it.
                was, left = "", suggestion_of(after.guard or {})
                if not any(left in splice.new for splice in edit.splices):
                    continue
            now = _suggestion_in(lines.target_of(current).document, after)
            if was != left == now:
                changes.set_suggestion(current, was)

    def _current(self, after: Lesson) -> Lesson:
        changes, path = self.changes, after.path
        if after.id not in changes.lessons and os.path.isfile(path):
            hint = f"Fix it by hand, or restore it: promote-memory edit {after.id} --restore"
            try:
                note = read_note(self.workspace.files.text(path), path)
            except ValueError as error:
                raise Refusal(f"The note {path} cannot be read: {error}", hint) from error
            if not isinstance(note, Lesson) or note.id != after.id:
                raise Refusal(f"The note {path} no longer names its lesson", hint)
            changes.include([note])
        changes.include([after])
        return changes.lessons.get(after.id, after)

    def _is_taken(self, lesson: Lesson) -> bool:
        found = self.workspace.lines.lessons.get(lesson.id)
        return os.path.lexists(lesson.path) and not (found and found.path == lesson.path)

    def _holds_other_text(self, lesson: Lesson) -> bool:
        written = self.history.as_written([lesson.id]).get(lesson.id, lesson)
        found = self.workspace.lines.lessons.get(lesson.id, lesson)
        lines = plain_lines(self.workspace.files.text(found.path))
        return not own_lines(found, written).issuperset(lines)

    def _restore(self, event: Event, after: Lesson) -> bool:
        changes, current = self.changes, self._current(after)
        before = event.before and event._replace(before=after, after=event.before).applied_to(
            current
        )
        if before and before.path != current.path and self._is_taken(before):
            changes.warn(f"{current.id} stays as it is: {before.path} is another file now.")
            return False
        placement = changes.lines.placement(current)
        is_same_line = before and before.line == current.line and before.retired == current.retired
        if placement and placement.is_edited and not is_same_line:
            path = changes.workspace.files.target_path(current.target, current.place)
            place = f"{short_path(self.workspace.project, path)}:{placement.row + 1}"
            self._leave(current, f"its line at {place} was edited since")
            return False
        if not before and len(current.sources) > len(after.sources):
            self._leave(current, "later entries depend on it")
            return False
        try:
            if not before and not self.is_intact and self._holds_other_text(current):
                changes.retire(current, "undone")
                changes.messages.append(
                    f"{current.id} no longer loads. Its note holds other text too, and stays."
                )
            elif not before:
                changes.drop(current, "taken back")
                changes.messages.append(
                    f"Took back {current.id}, which no longer loads: {current.text}"
                )
            elif before.retired:
                changes.remove_line(current)
                changes.annotate(before, "undone", "taken back")
            elif is_same_line and before.target == current.target:
                changes.annotate(before, "undone", "taken back")
            else:
                changes.put(before, "undone", "taken back")
        except budget.OverBudget as refusal:
            changes.warn(f"{current.id} stays as it is: {refusal.message}.")
            return False
        if before and (news := _what_is_back(before, current)):
            changes.messages.append(f"{current.id} {news}")
        return True

    def _leave(self, lesson: Lesson, why: str) -> None:
        self.changes.warn(f"{lesson.id} stays as it is: {why}.")
        self.changes.messages.append(f"To take it out: promote-memory retire {lesson.id}")

    def _unmark(self, mark: Mark, subject: str) -> None:
        is_there = os.path.isfile(mark.file) and not self.workspace.files.leads_outside(mark.file)
        members = self.workspace.members_of(mark.file) if is_there else []
        entry = next((m.entry for m in members if m.entry.handle == mark.handle), None)
        if not entry and is_there and not self._is_live(subject):
            entry = self._edited_entry(mark, subject)
        if entry and not entry.written_status.startswith(("promoted", "done", "retired")):
            return
        if not entry or not self.changes.unmark(entry, mark.had_status):
            self.changes.warn(f"An entry in {mark.file} has changed since; its mark stays.")

    def _is_live(self, lesson_id: str) -> bool:
        lesson = self.changes.lessons.get(lesson_id)
        return bool(lesson and not lesson.retired)

    def _edited_entry(self, mark: Mark, lesson_id: str) -> Entry | None:
        """An edit gave it another handle. Left marked, it would pass for promoted."""
        for group in self.workspace.groups():
            for member in group.members if group.name == lesson_id else ():
                was = group.edited.get(member.entry.handle)
                if was and was.handle == mark.handle:
                    handle = member.entry.handle
                    self.changes.holds.append(Hold(handle, mark.status, _HELD.format(handle)))
                    return member.entry
        return None


def _suggestion_in(document: Document, lesson: Lesson) -> str:
    target = Target(TEAM, "", document)
    is_there = lesson.target == TEAM and not lesson.retired
    placement = target.locate([lesson]).get(lesson.id) if is_there else None
    return target.suggestion_of(placement.row) if placement else ""


def _what_is_back(before: Lesson, current: Lesson) -> str:
    """The rest of a sentence about the lesson. Empty if only its bookkeeping changes."""
    changes = (
        (before.retired and not current.retired, "is retired again"),
        (current.retired and not before.retired, "loads again"),
        (before.target != current.target, f"is a lesson for {_LOADS_FOR[before.target]} again"),
        (before.line != current.line, "has its earlier wording again"),
        (
            before.guard != current.guard,
            "has its earlier guard" if before.guard else "has no guard now",
        ),
        (
            before.pinned != current.pinned,
            "is pinned again" if before.pinned else "is no longer pinned",
        ),
    )
    return next((f"{what}: {before.text}" for differs, what in changes if differs), "")
