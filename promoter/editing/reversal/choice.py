"""Finds what `undo` is to take back: the last run, a lesson, or an entry that was filed."""

from __future__ import annotations

from contextlib import closing

from promoter.editing.diff import render_diff
from promoter.editing.reversal.entries import entry_taken_out
from promoter.editing.reversal.runs import lesson_taken_back, run_taken_back
from promoter.lessons.lesson import Lesson
from promoter.refusal import Refusal
from promoter.rules.groups import Group
from promoter.store.edit import NOTE
from promoter.store.history import History, Run, storable
from promoter.store.plan import IS_UNDO, PASSED_OVER, PLAIN, WHEN_NAMED, Event, Mark, Plan
from promoter.workspace.lookup import entry_named, lesson_named
from promoter.workspace.workspace import Workspace


def reversal(workspace: Workspace, name: str) -> Plan:
    """Of the lesson or entry with that name; with none, of the last run."""
    with closing(History(workspace.context)) as history:
        choice = _Choice(workspace, history)
        plan = choice.named(name) if name else choice.last_run()
    return _as_undo(workspace, plan)


def reversal_of_run(workspace: Workspace, run_id: int) -> Plan:
    """Of that very run, whatever came after it."""
    with closing(History(workspace.context)) as history:
        return _as_undo(workspace, _Choice(workspace, history).run(run_id))


def _as_undo(workspace: Workspace, plan: Plan) -> Plan:
    shown = (edit for edit in plan.edits if edit.role != NOTE)
    diff = "\n".join(render_diff(edit, workspace.files.text(edit.path)) for edit in shown)
    return plan._replace(diff=diff, undo=IS_UNDO)


class _Choice:
    def __init__(self, workspace: Workspace, history: History) -> None:
        self.workspace, self.history = workspace, history
        in_force = history.runs_in_force(workspace.project.root)
        self.runs = [run for run in in_force if run.undo != IS_UNDO]
        self.events = history.events()

    def last_run(self) -> Plan:
        runs = [run for run in self.runs if run.undo != PASSED_OVER]
        if self.workspace.context.caller == "client":
            runs = [run for run in runs if run.is_by(self.workspace.context)]
        run = next((run for run in reversed(runs) if run.undo == PLAIN), None)
        told = self._later_runs_elsewhere(run.id if run else 0)
        if runs and runs[-1].undo == WHEN_NAMED:
            names = ", ".join(event.subject for event in self._events_of(runs[-1]))
            told.insert(0, f"{names} stays recorded; `promote-memory undo ID` takes an entry out.")
        if not run:
            return Plan("undo", messages=("Nothing to undo in this project.", *told))
        plan = run_taken_back(self.workspace, self.history, run, self._events_of(run))
        evidence = "\n".join(filter(None, (*told, plan.evidence)))
        return plan._replace(messages=(*told, *plan.messages), evidence=evidence)

    def run(self, run_id: int) -> Plan:
        if not (run := next((run for run in self.runs if run.id == run_id), None)):
            hint = "`promote-memory log` tells what happened."
            raise Refusal("That step has been taken back already", hint, "stale")
        if run.undo != PLAIN:
            hint = "Name a lesson or an entry of it: `promote-memory undo ID`."
            raise Refusal("That run cannot be undone as a whole", hint)
        return run_taken_back(self.workspace, self.history, run, self._events_of(run))

    def named(self, name: str) -> Plan:
        groups = self.workspace.groups()
        promoted = [m.entry for group in groups if group.lesson for m in group.members]
        is_promoted = any(name.lower() in (entry.handle, entry.id.lower()) for entry in promoted)
        if not is_promoted and (entry := entry_named(name, self.workspace.entries)):
            return entry_taken_out(self.workspace, self.history, entry, self.events)
        return self._lesson(lesson_named(name, groups), groups)

    def _lesson(self, lesson: Lesson, groups: list[Group]) -> Plan:
        own = [(run, event) for run, event in self.events if event.subject == lesson.id]
        runs = [run for run, _ in own if run in self.runs]
        if runs and _only_promoted(lesson, events := self._events_of(runs[-1])):
            return run_taken_back(self.workspace, self.history, runs[-1], events)
        marks = {mark.handle: mark for _, event in own for mark in event.marks}
        entries = (m.entry for group in groups if group.lesson is lesson for m in group.members)
        found = [marks.pop(e.handle, Mark(e.file, e.handle, True, "")) for e in entries]
        promotion = Event(lesson.id, "promoted", "", None, lesson, (*found, *marks.values()))
        return lesson_taken_back(self.workspace, self.history, promotion, runs)

    def _later_runs_elsewhere(self, since: int) -> list[str]:
        project = self.workspace.project
        later = {
            run
            for run, event in self.events
            if run.id > since and run.undo != IS_UNDO and run.root != storable(project.root)
            if any(one and one.home == project.memory_dir for one in (event.before, event.after))
        }
        return [
            f"A later run touched this project: the `{run.verb}` of {run.day} in "
            f"{run.root}. It stays; `promote-memory undo` in that folder takes it back."
            for run in sorted(later)
            if run in self.history.runs_in_force(run.root)
        ]

    def _events_of(self, run: Run) -> list[Event]:
        return [event for other, event in self.events if other.id == run.id]


def _only_promoted(lesson: Lesson, events: list[Event]) -> bool:
    """Whether a run did nothing but promote the lesson, and retire what made way for it."""
    return any(event.after for event in events if event.subject == lesson.id) and all(
        not event.before if event.subject == lesson.id else event.replaced_by == lesson.id
        for event in events
    )
