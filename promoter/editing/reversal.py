"""Takes a run back: the same bytes where nothing changed since, else only what is still ours."""

from __future__ import annotations

import os
from contextlib import closing

from promoter import disk
from promoter.editing import budget
from promoter.editing.changeset import Changeset
from promoter.editing.diff import render_diff
from promoter.editing.three_way import reversed_in
from promoter.journal.entry import Entry
from promoter.lessons.lesson import Lesson
from promoter.lessons.note import own_lines, plain_lines, read_note
from promoter.lessons.target import Target
from promoter.refusal import Refusal
from promoter.store import copies
from promoter.store.edit import ABSENT, JOURNAL, NOTE, REWRITTEN, TARGET, Edit, fingerprint
from promoter.store.history import History, Run, storable
from promoter.store.plan import (
    IS_UNDO,
    PASSED_OVER,
    PLAIN,
    SYNC_ACTIONS,
    WHEN_NAMED,
    Event,
    Hold,
    Mark,
    Plan,
)
from promoter.text.document import Document, Splice
from promoter.workspace.lookup import entry_named, lesson_named
from promoter.workspace.workspace import Workspace

_HELD = "undone; name it to promote it again"


def reversal(workspace: Workspace, name: str) -> Plan:
    """Of the lesson or entry with that name; with none, of the last run."""
    with closing(History(workspace.context)) as history:
        undoing = _Undoing(workspace, history)
        plan = undoing.named(name) if name else undoing.last_run()
    shown = (edit for edit in plan.edits if edit.role != NOTE)
    diff = "\n".join(render_diff(edit, workspace.files.text(edit.path)) for edit in shown)
    return plan._replace(diff=diff, undo=IS_UNDO)


class _Undoing:
    def __init__(self, workspace: Workspace, history: History) -> None:
        self.workspace, self.history = workspace, history
        self.changes = Changeset(workspace)
        self.runs = [
            run for run in history.runs_in_force(workspace.project.root) if run.undo != IS_UNDO
        ]
        self.events = history.events()
        self.is_intact = False
        self.unmarked: set[str] = set()

    def last_run(self) -> Plan:
        """Recording an entry is no run to take back unasked: its text would be gone."""
        runs = [run for run in self.runs if run.undo != PASSED_OVER]
        if (context := self.workspace.context).caller == "client":
            runs = [run for run in runs if run.is_by(context)]
        run = next((run for run in reversed(runs) if run.undo == PLAIN), None)
        if runs and runs[-1].undo == WHEN_NAMED:
            names = ", ".join(event.subject for event in self._events_of(runs[-1]))
            self.changes.messages.append(f"{names} stays recorded; `undo ID` takes an entry out.")
        self._tell_of_later_runs(run.id if run else 0)
        if run:
            return self._run(run)
        return Plan("undo", messages=("Nothing to undo in this project.", *self.changes.messages))

    def _tell_of_later_runs(self, since: int) -> None:
        project = self.workspace.project
        later = {
            run
            for run, event in self.events
            if run.id > since and run.undo != IS_UNDO and run.root != storable(project.root)
            if any(one and one.home == project.memory_dir for one in (event.before, event.after))
        }
        for run in sorted(later):
            if run in self.history.runs_in_force(run.root):
                self.changes.messages.append(
                    f"A later run touched this project: the `{run.verb}` of {run.day} in "
                    f"{run.root}. It stays; `undo` in that folder takes it back."
                )

    def named(self, name: str) -> Plan:
        workspace = self.workspace
        groups = workspace.groups()
        promoted = [m.entry for group in groups if group.lesson for m in group.members]
        if not any(name.lower() in (entry.handle, entry.id.lower()) for entry in promoted):
            entry = entry_named(name, workspace.entries)
            if entry:
                return self._addition(entry)
        lesson = lesson_named(name, groups)
        events = [(run, event) for run, event in self.events if event.subject == lesson.id]
        run = next((run for run, _ in reversed(events) if run in self.runs), None)
        # With it go the retirements that made way for it.
        if run and all(
            not event.before if event.subject == lesson.id else event.replaced_by == lesson.id
            for event in self._events_of(run)
        ):
            return self._run(run)
        marks = {m.handle: m for _, event in events for m in event.marks}
        members = (m for group in groups if group.lesson is lesson for m in group.members)
        found = [
            marks.pop(m.entry.handle, Mark(m.entry.file, m.entry.handle, True, "")) for m in members
        ]
        self._take_back(Event(lesson.id, "promoted", "", None, lesson, (*found, *marks.values())))
        return self.changes.plan("undo")

    def _addition(self, entry: Entry) -> Plan:
        runs = (
            run
            for run, event in reversed(self.events)
            if event.subject == entry.id and event.action in ("recorded", "heard")
        )
        run = next((run for run in runs if run.root == storable(self.workspace.project.root)), None)
        if not run:
            raise Refusal(f"{entry.name} has no lesson to take back", "`log` shows what was done.")
        edits = self.history.edits(run.id)
        self.changes.events.append(Event(entry.id, "undone", "the entry was taken out again"))
        self.changes.messages.append(f"Took {entry.id} out: {' '.join(entry.text().split())}")
        if len(self._events_of(run)) == 1 and all(map(_is_unchanged, edits)):
            reversal = tuple(edit.reversed() for edit in edits)
            return self.changes.plan("undo")._replace(edits=reversal, takes_back=run.id)
        text = self.workspace.files.text(entry.file)
        for added in (s.new for edit in edits for s in edit.splices if f"## {entry.id} " in s.new):
            start = text.find(added)
            if start >= 0 and text[start + len(added) :][:1] in ("", "\r", "\n"):
                self.changes.splice(entry.file, [Splice(start, added, "")])
                return self.changes.plan("undo")
        raise Refusal(f"{entry.name} was edited since", f"Delete it at {entry.file}:{entry.line}.")

    def _events_of(self, run: Run) -> list[Event]:
        return [event for other, event in self.events if other.id == run.id]

    def _run(self, run: Run) -> Plan:
        events, edits = self._events_of(run), self.history.edits(run.id)
        self.changes.messages.append(f"Took back the `{run.verb}` of {run.day}.")
        if any(event.action in SYNC_ACTIONS for event in events):
            self.changes.messages += _about_a_sync(events)
        if filed := [event.subject for event in events if event.action == "recorded"]:
            # Their text is nowhere else, so the journal only loses its marks.
            edits = [edit for edit in edits if edit.role != JOURNAL]
            self.changes.messages.append(f"{', '.join(filed)} stays recorded, and is held back.")
        unchanged = [edit for edit in reversed(edits) if _is_unchanged(edit)]
        self.is_intact = len(unchanged) == len(edits)
        heard = dict.fromkeys(event.subject for event in events if event.action == "heard")
        if heard and not all(edit in unchanged for edit in edits if edit.role == JOURNAL):
            self.changes.messages.append(
                f"{', '.join(heard)} stays: its journal has changed since."
            )
        results = [self._take_back(event) for event in reversed(events)]
        for edit in () if self.is_intact else edits:
            self._give_back(edit, events)
        plan = self.changes.plan("undo")._replace(takes_back=run.id)
        exact = {edit.path: edit.reversed() for edit in unchanged}
        if self.is_intact:
            marks = (edit for edit in plan.edits if filed and edit.role == JOURNAL)
            return plan._replace(edits=(*exact.values(), *marks), notes=())
        if not all(results):
            return plan
        # A note may have moved, with words added since, so notes are never swapped for old bytes.
        # Nor does a MEMORY.md go that a note is left beside.
        return plan._replace(
            edits=tuple(
                edit
                if _empties_target(edit) and any(note.lesson for note in plan.notes)
                else exact.get(edit.path, edit)
                for edit in plan.edits
            )
        )

    def _give_back(self, edit: Edit, events: list[Event]) -> None:
        """What the run replaced or deleted and was not ours, from the writer's copy."""
        changes, state_dir = self.changes, self.workspace.project.state_dir
        before = copies.document_before(edit, state_dir)
        if not before:
            if edit.role == REWRITTEN:
                self._reverse_without_copy(edit)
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
        if edit.role == REWRITTEN:
            live = {lesson.line for lesson in changes.lessons.values() if not lesson.retired}
            after = before.spliced(edit.splices).text
            text = reversed_in(changes.text(edit.path), before.text, after, live)
            changes.rewrite(edit.path, text if text or edit.before != ABSENT else None)

    def _reverse_without_copy(self, edit: Edit) -> None:
        if not _is_unchanged(edit):
            copy = copies.path_of(edit, self.workspace.project.state_dir)
            message = f"{edit.path} has changed since, and its copy {copy} is gone"
            raise Refusal(message, "Put the copy back, or take out one lesson with `undo ID`.")
        after = self.workspace.files.document(edit.path) or Document("")
        self.changes.rewrite(edit.path, after.spliced(edit.reversed().splices).text)

    def _take_back(self, event: Event) -> bool:
        """False if the lesson has to stay."""
        if event.action in ("closed", "held"):
            self.changes.events.append(Event(event.subject, "undone", f"no longer {event.action}"))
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
            self.changes.holds += [Hold(h, statuses.get(h, ""), _HELD) for h in sorted(handles)]
        return True

    def _current(self, after: Lesson) -> Lesson:
        changes, path = self.changes, after.path
        if after.id not in changes.lessons and os.path.isfile(path):
            hint = f"Mend it, or have it written again: promote-memory edit {after.id} --restore"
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
            changes.messages.append(f"Kept {current.id}: {before.path} is another file now.")
            return False
        placement = changes.lines.placement(current)
        is_same_line = before and before.line == current.line and before.retired == current.retired
        if placement and placement.is_edited and not is_same_line:
            path = changes.workspace.files.target_path(current.target, current.place)
            changes.messages.append(
                f"Kept {current.id}: its line at {path}:{placement.row + 1} was edited since. "
                f"To take it out: promote-memory retire {current.id}"
            )
            return False
        if not before and len(current.sources) > len(after.sources):
            changes.messages.append(
                f"Kept {current.id}: later entries rest on it. `retire` takes it out."
            )
            return False
        try:
            if not before and not self.is_intact and self._holds_other_text(current):
                changes.retire(current, "undone")
                changes.messages.append(
                    f"- {current.id}: its note holds other text too, and stays."
                )
            elif not before:
                changes.drop(current, "taken back")
                changes.messages.append(f"- {current.id}: {current.text}")
            elif before.retired:
                changes.remove_line(current)
                changes.annotate(before, "undone", "taken back")
            elif is_same_line and before.target == current.target:
                changes.annotate(before, "undone", "taken back")
            else:
                changes.put(before, "undone", "taken back")
        except budget.OverBudget as refusal:
            changes.messages.append(f"Kept {current.id} as it is: {refusal.message}.")
            return False
        return True

    def _unmark(self, mark: Mark, subject: str) -> None:
        is_there = os.path.isfile(mark.file) and not self.workspace.files.leads_outside(mark.file)
        members = self.workspace.members_of(mark.file) if is_there else []
        entry = next((m.entry for m in members if m.entry.handle == mark.handle), None)
        if not entry and is_there and not self._is_live(subject):
            entry = self._edited_entry(mark, subject)
        if entry and not entry.written_status.startswith(("promoted", "done", "retired")):
            return
        if not entry or not self.changes.unmark(entry, mark.had_status):
            self.changes.messages.append(
                f"An entry in {mark.file} has changed since; its mark stays."
            )

    def _is_live(self, lesson_id: str) -> bool:
        lesson = self.changes.lessons.get(lesson_id)
        return bool(lesson and not lesson.retired)

    def _edited_entry(self, mark: Mark, lesson_id: str) -> Entry | None:
        """An edit gave it another handle. Left marked, it would pass for promoted."""
        for group in self.workspace.groups():
            for member in group.members if group.name == lesson_id else ():
                was = group.edited.get(member.entry.handle)
                if was and was.handle == mark.handle:
                    self.changes.holds.append(Hold(member.entry.handle, mark.status, _HELD))
                    return member.entry
        return None


def _about_a_sync(events: list[Event]) -> list[str]:
    said = [f"It had {event.reason}." for event in events if event.subject == "memory"]
    if any(event.action == "joined" for event in events):
        return [
            *said,
            "It was this project's first sync here, so your other machines keep it all, and the "
            "next sync brings it back. To prevent that: promote-memory sync --leave-out",
        ]
    return [*said, "The next sync takes it back on your other machines too."] if said else []


def _empties_target(edit: Edit) -> bool:
    return edit.role == TARGET and edit.after == fingerprint(b"")


def _is_unchanged(edit: Edit) -> bool:
    return fingerprint(disk.read(edit.path)) == edit.after
