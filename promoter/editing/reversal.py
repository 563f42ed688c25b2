"""Takes a run back: the same bytes where nothing changed since, else only what is still ours."""

from __future__ import annotations

import os
from contextlib import closing

from promoter import disk
from promoter.editing import budget
from promoter.editing.changeset import Changeset
from promoter.journal.entry import Entry
from promoter.lessons.lesson import Lesson
from promoter.lessons.note import holds_other_text, read_note
from promoter.refusal import Refusal
from promoter.store.edit import Edit, fingerprint
from promoter.store.history import History, Run
from promoter.store.plan import Event, Hold, Mark, Plan
from promoter.text.document import Splice
from promoter.workspace.lookup import entry_named, lesson_named
from promoter.workspace.workspace import Workspace

_HELD = "undone; name it to promote it again"


def reversal(workspace: Workspace, name: str) -> Plan:
    """Of the lesson or entry with that name; with none, of the last run."""
    with closing(History(workspace.context)) as history:
        undoing = _Undoing(workspace, history)
        return undoing.named(name) if name else undoing.last_run()


class _Undoing:
    def __init__(self, workspace: Workspace, history: History) -> None:
        self.workspace, self.history = workspace, history
        self.changes = Changeset(workspace)
        self.runs = [
            run for run in history.runs_in_force(workspace.project.root) if run.verb != "undo"
        ]
        self.events = history.events()
        self.is_intact = False

    def last_run(self) -> Plan:
        """Recording an entry is no run to take back unasked: its text would be gone."""
        runs = [run for run in self.runs if run.verb != "review"]
        run = next((run for run in reversed(runs) if run.verb != "add"), None)
        if runs and runs[-1].verb == "add":
            names = ", ".join(event.subject for event in self._events_of(runs[-1]))
            self.changes.messages.append(f"{names} stays recorded; `undo ID` takes an entry out.")
        if run:
            return self._run(run)
        return Plan("undo", messages=("Nothing to undo in this project.", *self.changes.messages))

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
            not event.before if event.subject == lesson.id else lesson.id in event.reason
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
        runs = (run for run, event in self.events if event.subject == entry.id)
        run = next((run for run in runs if run.verb == "add" and run in self.runs), None)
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
        self.is_intact = all(map(_is_unchanged, edits))
        results = [self._take_back(event) for event in reversed(events)]
        plan = self.changes.plan("undo")._replace(takes_back=run.id)
        exact = {edit.path: edit.reversed() for edit in reversed(edits) if _is_unchanged(edit)}
        if self.is_intact:
            return plan._replace(edits=tuple(exact.values()), notes=())
        if not all(results):
            return plan
        return plan._replace(edits=tuple(exact.get(e.path, e) for e in plan.steps()), notes=())

    def _take_back(self, event: Event) -> bool:
        """False if the lesson has to stay."""
        if event.after and not self._restore(event.before, event.after):
            return False
        for mark in event.marks:
            self._unmark(mark)
        if event.after:
            earlier = {source.handle for source in event.before.sources} if event.before else set()
            handles = {source.handle for source in event.after.sources} - earlier
            statuses = {mark.handle: mark.status for mark in event.marks}
            self.changes.holds += [Hold(h, statuses.get(h, ""), _HELD) for h in sorted(handles)]
        return True

    def _restore(self, before: Lesson | None, after: Lesson) -> bool:
        changes = self.changes
        if after.id not in changes.lessons and os.path.isfile(after.path):
            note = read_note(disk.read_text(after.path), after.path)
            changes.include([note] if isinstance(note, Lesson) else [])
        current = changes.lessons.get(after.id)
        if not current:
            changes.include([after])
            current = after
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
            if (
                not before
                and holds_other_text(current, disk.read_text(current.path))
                and not self.is_intact
            ):
                changes.retire(current, "undone")
                changes.messages.append(
                    f"- {current.id}: its note holds other text too, and stays."
                )
            elif not before:
                changes.drop(current, "taken back")
                changes.messages.append(f"- {current.id}: {current.text}")
            elif before.retired and not current.retired:
                changes.retire(current, before.reason)
            elif is_same_line and before.target == current.target:
                changes.annotate(before, "undone", "taken back")
            else:
                changes.put(before, "undone", "taken back")
        except budget.OverBudget as refusal:
            changes.messages.append(f"Kept {current.id} as it is: {refusal.message}.")
            return False
        return True

    def _unmark(self, mark: Mark) -> None:
        is_there = os.path.isfile(mark.file) and not self.workspace.files.leads_outside(mark.file)
        members = self.workspace.members_of(mark.file) if is_there else []
        entry = next((m.entry for m in members if m.entry.handle == mark.handle), None)
        if entry and not entry.written_status.startswith(("promoted", "done")):
            return
        if not entry or not self.changes.unmark(entry, mark.had_status):
            self.changes.messages.append(
                f"An entry in {mark.file} has changed since; its mark stays."
            )


def _is_unchanged(edit: Edit) -> bool:
    return fingerprint(disk.read(edit.path)) == edit.after
