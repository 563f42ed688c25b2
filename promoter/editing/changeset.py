"""Collects changes to lessons and entries, and turns them into a plan's exact edits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from promoter.editing import budget
from promoter.editing.diff import render_diff
from promoter.journal.entry import Entry
from promoter.journal.marking import Marker
from promoter.lessons.lesson import PROJECT, Lesson
from promoter.lessons.target import Placement, Target
from promoter.store.edit import JOURNAL, TARGET, edit_between, edit_of
from promoter.store.plan import Event, Hold, Mark, NoteChange, Plan
from promoter.text.document import Document, Splice
from promoter.text.secrets import masked
from promoter.workspace.workspace import Workspace


class Changeset:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.events: list[Event] = []
        self.holds: list[Hold] = []
        self.messages: list[str] = []
        self.lessons: dict[str, Lesson] = {}
        self._original: dict[str, Lesson] = {}
        self._targets: dict[str, Target] = {}
        self._placements: dict[str, dict[str, Placement]] = {}
        self._markers: dict[str, Marker] = {}
        self._splices: dict[str, list[Splice]] = {}
        self.include(workspace.lessons)

    def include(self, lessons: Iterable[Lesson]) -> None:
        for lesson in lessons:
            if lesson.id not in self._original:
                self._original[lesson.id] = self.lessons[lesson.id] = lesson
        self._placements.clear()

    def target(self, scope: str, place: str = "") -> Target:
        path = self.workspace.target_path(scope, place)
        if path not in self._targets:
            self._targets[path] = Target(scope, path, self.workspace.document(path) or Document(""))
        return self._targets[path]

    def placements(self, target: Target) -> dict[str, Placement]:
        if target.path not in self._placements:
            self._placements[target.path] = target.locate(
                lesson
                for lesson in self.lessons.values()
                if not lesson.retired and self._target_of(lesson) is target
            )
        return self._placements[target.path]

    def placement(self, lesson: Lesson) -> Placement | None:
        return self.placements(self._target_of(lesson)).get(lesson.id)

    def stray_line(self, retired: Lesson) -> Placement | None:
        """When MEMORY.md is missing, the host rebuilds it from every note, retired or not."""
        target = self._target_of(retired)
        is_linked = retired.target == PROJECT and f"({retired.link})" in target.document.text
        return target.locate([retired]).get(retired.id) if is_linked else None

    def check_budget(self, scope: str) -> None:
        """Raises OverBudget if no new line at all can go there."""
        target = self.target(scope)
        budget.check_usable(target, self.workspace)
        if scope == PROJECT:
            budget.check_count(len(self.placements(target)), self.workspace)

    def put(self, lesson: Lesson, action: str, reason: str, replaces: Lesson | None = None) -> None:
        """Writes the note and the line, or raises OverBudget and changes nothing."""
        earlier = replaces or self.lessons.get(lesson.id)
        placement = earlier and self.placement(earlier)
        target = self._target_of(lesson)
        stays = earlier and placement and placement.is_ours and self._target_of(earlier) is target
        if placement and stays:
            changed = target.replaced(placement.row, lesson.line)
        else:
            self.check_budget(lesson.target)
            changed = target.added(lesson.line)
        budget.check_size(target, changed, self.workspace)
        unmoved = self.placements(target) if lesson.target == PROJECT and not earlier else None
        if placement and stays:
            self._tell_if_edited(target, placement)
        if earlier and not stays:
            self._remove_line(earlier)
        self._set(changed)
        if replaces:
            gone = replaces._replace(
                retired=self.workspace.today, reason=f"replaced by {lesson.id}"
            )
            self.annotate(gone, "retired", gone.reason)
        self.annotate(lesson, action, reason)
        if unmoved is not None:
            # An appended line moves no other, so they need not all be looked for again.
            appended = Placement(changed.layout.shown[-1], False, True, True)
            self._placements[target.path] = {**unmoved, lesson.id: appended}

    def annotate(self, lesson: Lesson, action: str, reason: str) -> None:
        """Changes the note only."""
        self.events.append(Event(lesson.id, action, reason, self.lessons.get(lesson.id), lesson))
        self.lessons[lesson.id] = lesson
        self._placements.clear()

    def retire(self, lesson: Lesson, reason: str) -> None:
        self._remove_line(lesson)
        gone = lesson._replace(retired=self.workspace.today, reason=reason)
        self.annotate(gone, "retired", reason)

    def drop(self, lesson: Lesson, reason: str) -> None:
        """As if it had never been promoted."""
        self._remove_line(lesson)
        self.events.append(Event(lesson.id, "undone", reason, self.lessons.pop(lesson.id)))
        self._placements.clear()

    def mark(self, entry: Entry, status: str, where: str = "") -> None:
        """Belongs to the latest event."""
        self.splice(entry.file, self._marker(entry.file).mark(entry, status, where))
        had_status = entry.slot == "field" or (entry.slot == "header" and bool(entry.slot_label))
        mark = Mark(entry.file, entry.handle, had_status, entry.status)
        self.events[-1] = self.events[-1]._replace(marks=(*self.events[-1].marks, mark))

    def unmark(self, entry: Entry, had_status: bool) -> bool:
        splices = self._marker(entry.file).unmark(entry, had_status)
        self.splice(entry.file, splices)
        return bool(splices)

    def add_line(self, entry: Entry, line: str) -> None:
        self.splice(entry.file, [self._marker(entry.file).line_after(entry.line, line)])

    def splice(self, journal: str, splices: list[Splice]) -> None:
        if splices:
            self._splices.setdefault(journal, []).extend(splices)

    def plan(self, verb: str) -> Plan:
        document = self.workspace.document
        targets = (
            edit_between(path, TARGET, document(path), target.document.text)
            for path, target in self._targets.items()
        )
        journals = (
            edit_of(path, JOURNAL, document(path), sorted(splices, key=lambda splice: splice.start))
            for path, splices in self._splices.items()
        )
        edits = tuple(edit for edit in (*targets, *journals) if edit)
        return Plan(
            verb,
            edits=edits,
            notes=tuple(self._note_changes()),
            diff="\n".join(render_diff(edit, self.workspace.text(edit.path)) for edit in edits),
            events=tuple(self.events),
            holds=tuple(self.holds),
            notices=tuple(dict.fromkeys(self.workspace.notices)),
            messages=tuple(dict.fromkeys(self.messages)),
        )

    def _note_changes(self) -> Iterator[NoteChange]:
        document = self.workspace.document
        for lesson_id in {**self._original, **self.lessons}:
            before, after = self._original.get(lesson_id), self.lessons.get(lesson_id)
            if after and after != before:
                yield NoteChange(
                    after.path,
                    document(after.path),
                    after,
                    self.workspace.text((before or after).path),
                )
            if before and (not after or after.path != before.path):
                yield NoteChange(before.path, document(before.path))

    def _marker(self, path: str) -> Marker:
        if path not in self._markers:
            self._markers[path] = Marker(self.workspace.text(path))
        return self._markers[path]

    def _target_of(self, lesson: Lesson) -> Target:
        return self.target(lesson.target, lesson.place)

    def _set(self, target: Target) -> None:
        self._targets[target.path] = target
        self._placements.clear()

    def _tell_if_edited(self, target: Target, placement: Placement) -> None:
        if placement.is_edited:
            line = masked(target.lines[placement.row][:600])
            self.messages.append(f"This edited line goes, and `undo` brings it back: {line}")

    def _remove_line(self, lesson: Lesson) -> None:
        target = self._target_of(lesson)
        placement = self.stray_line(lesson) if lesson.retired else self.placement(lesson)
        if placement and placement.is_ours and not self.workspace.leads_outside(target.path):
            self._tell_if_edited(target, placement)
            self._set(target.removed(placement.row))
        elif placement:
            self.messages.append(
                f"{target.path}:{placement.row + 1} was rewritten and may say more than "
                f"{lesson.id}, so it stays; edit it by hand."
            )
