"""Collects changes to lessons and entries, and turns them into a plan's exact edits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from promoter import disk
from promoter.editing import budget, suggesting
from promoter.editing.diff import render_diff
from promoter.journal.entry import Entry, Notice
from promoter.journal.marking import Marker
from promoter.lessons.guard import Guard, digest_of
from promoter.lessons.lesson import GLOBAL, PROJECT, SCOPES, TEAM, Lesson, Scope
from promoter.lessons.target import Placement, Target
from promoter.refusal import Refusal
from promoter.rules.team_errors import shared_errors
from promoter.store import accepted_guards
from promoter.store.edit import (
    ABSENT,
    JOURNAL,
    REWRITTEN,
    TARGET,
    Edit,
    Role,
    edit_between,
    edit_of,
)
from promoter.store.offers import Offer
from promoter.store.plan import PLAIN, Event, EventAction, Hold, Mark, NoteChange, Plan, UndoPolicy
from promoter.text.document import Splice
from promoter.text.secrets import masked
from promoter.workspace.workspace import Workspace

_UNDO = "`promote-memory undo`"


class Changeset:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.events: list[Event] = []
        self.holds: list[Hold] = []
        self.offers: list[Offer] = []
        self.messages: list[str] = []
        self.notices: list[Notice] = []
        self.evidence: list[str] = []
        self.earned_global: set[str] = set()
        self.lines = workspace.lines
        self._original = dict(self.lessons)
        self._markers: dict[str, Marker] = {}
        self._splices: dict[str, list[Splice]] = {}
        self._rewritten: dict[str, str | None] = {}

    @property
    def lessons(self) -> Mapping[str, Lesson]:
        """As they are after the changes so far."""
        return self.lines.lessons

    def include(self, lessons: Iterable[Lesson]) -> None:
        """Lessons of other projects, so that they can be changed too."""
        for lesson in lessons:
            if lesson.id not in self._original:
                self._original[lesson.id] = lesson
                self.lines = self.lines.with_lessons({**self.lessons, lesson.id: lesson})

    def warn(self, message: str) -> None:
        """It is said afterwards, and beforehand too if the user is asked."""
        self.messages.append(message)
        self.evidence.append(message)

    def check_budget(self, scope: Scope) -> None:
        """Raises OverBudget if no new line at all can go there."""
        target = self.lines.target(scope)
        budget.check_usable(target, self.workspace)
        if scope == PROJECT:
            budget.check_count(len(self.lines.placements(target)), self.workspace)

    def put(
        self, lesson: Lesson, action: EventAction, reason: str, replaces: Lesson | None = None
    ) -> None:
        """Writes the note and the line, or raises OverBudget and changes nothing."""
        earlier = replaces or self.lessons.get(lesson.id)
        placement = earlier and self.lines.placement(earlier)
        target = self.lines.target_of(lesson)
        stays = (
            earlier and placement and placement.is_ours and self.lines.target_of(earlier) is target
        )
        if placement and stays:
            changed = target.replaced(placement.row, lesson.line, shared_errors(lesson))
            if replaces and changed.suggestion_of(placement.row):
                changed = changed.with_suggestion(placement.row, "")
        else:
            self.check_budget(lesson.target)
            changed = target.added(lesson.line, shared_errors(lesson))
        budget.check_size(target, changed, self.workspace)
        unmoved = (
            self.lines.placements(target) if lesson.target == PROJECT and not earlier else None
        )
        if placement and stays:
            self._tell_if_edited(target, placement)
        stray = earlier and self.lines.stray_line(earlier)
        if earlier and not stays and not earlier.retired:
            self._remove_row(earlier, self.lines.target_of(earlier), placement)
        self._set(changed)
        if earlier and stray:
            self._remove_row(earlier, self.lines.target(PROJECT, earlier.home), stray)
        if replaces:
            gone = replaces._replace(
                retired=self.workspace.today, reason=f"replaced by {lesson.id}", guard=None
            )
            self.annotate(gone, "retired", gone.reason, lesson.id)
        self.annotate(lesson, action, reason)
        if unmoved is not None:
            # An appended line moves no other, so they need not all be looked for again.
            appended = Placement(changed.layout.shown[-1], False, True, True)
            self.lines = self.lines.with_target(changed, {**unmoved, lesson.id: appended})
        # Claude can write a guard into a note, so only an accepted one goes to the team.
        if lesson.target == TEAM and lesson.guard and not stays and self._is_accepted(lesson):
            self._take(suggesting.suggested(self.lines, lesson, lesson.guard))

    def annotate(
        self, lesson: Lesson, action: EventAction, reason: str, replaced_by: str = ""
    ) -> None:
        """Changes the note only."""
        before = self.lessons.get(lesson.id)
        self.events.append(
            Event(lesson.id, action, reason, before, lesson, replaced_by=replaced_by)
        )
        self.lines = self.lines.with_lessons({**self.lessons, lesson.id: lesson})

    def text(self, path: str) -> str:
        """A file after the rewrites and the changes to lines so far."""
        if path in self.lines.targets:
            return self.lines.targets[path].document.text
        return self._rewritten.get(path, self.workspace.files.text(path)) or ""

    def rewrite(self, path: str, text: str | None) -> None:
        """Gives any file a new text, made from `self.text(path)`. None deletes it.

        History keeps enough of it for `undo` to reverse the change after later edits.
        """
        if self.workspace.files.leads_outside(path):
            raise Refusal(f"{path} links outside the repository", "Change that file by hand.")
        self._rewritten[path] = text
        targets = (
            *map(self.lines.target, SCOPES),
            *map(self.lines.target_of, self.lessons.values()),
        )
        if target := next((target for target in targets if target.path == path), None):
            self._set(Target(target.scope, path, target.document._replace(text=text or "")))

    def reword_line(self, lesson: Lesson, line: str) -> bool:
        """Changes the line only. False if it is gone, or not as we wrote it."""
        placement = self.lines.placement(lesson)
        if not placement or placement.is_edited:
            return False
        self._set(self.lines.target_of(lesson).replaced(placement.row, line))
        return True

    def remove_stray_line(self, lesson: Lesson) -> None:
        if stray := self.lines.stray_line(lesson):
            self._remove_row(lesson, self.lines.target(PROJECT, lesson.home), stray)

    def remove_line(self, lesson: Lesson, with_attached: bool = False) -> None:
        if not lesson.retired:
            target, placement = self.lines.target_of(lesson), self.lines.placement(lesson)
            self._remove_row(lesson, target, placement, with_attached)
        self.remove_stray_line(lesson)

    def retire(self, lesson: Lesson, reason: str, replaced_by: str = "") -> None:
        self.remove_line(lesson, with_attached=not replaced_by)
        gone = lesson._replace(retired=self.workspace.today, reason=reason, guard=None)
        self.annotate(gone, "retired", reason, replaced_by)

    def drop(self, lesson: Lesson, reason: str) -> None:
        """As if it had never been promoted."""
        self.remove_line(lesson)
        self.events.append(Event(lesson.id, "undone", reason, self.lessons[lesson.id]))
        rest = {name: other for name, other in self.lessons.items() if name != lesson.id}
        self.lines = self.lines.with_lessons(rest)

    def mark(self, entry: Entry, status: str, where: str = "") -> None:
        """The mark is recorded with the latest event, so that undoing that takes it off."""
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

    def plan(self, verb: str, undo: UndoPolicy = PLAIN) -> Plan:
        document = self.workspace.files.document
        if both := self._splices.keys() & self._rewritten.keys():
            message = f"{min(both)} cannot be marked and rewritten in one run"
            raise Refusal(message, "Make the two changes one after the other.")
        self._end_guards()
        notes = tuple(self._note_changes())
        journals = (
            edit_of(path, JOURNAL, document(path), sorted(splices, key=lambda splice: splice.start))
            for path, splices in self._splices.items()
        )
        # A file goes last, so that text which moves out of it has landed by then.
        texts = sorted(self._text_edits(notes), key=lambda edit: edit.after == ABSENT)
        edits = (*texts, *journals)
        return Plan(
            verb,
            undo=undo,
            edits=edits,
            notes=notes,
            diff="\n".join(
                render_diff(edit, self.workspace.files.text(edit.path))
                for edit in edits
                if not disk.is_inside(edit.path, self.workspace.project.state_dir)
            ),
            events=tuple(self.events),
            holds=tuple(self.holds),
            offers=tuple(self.offers),
            new_items=tuple(offer.id for offer in self.offers),
            evidence="\n".join(self.evidence),
            earned_global=frozenset(self.earned_global),
            notices=tuple(dict.fromkeys(self.notices)),
            messages=tuple(dict.fromkeys(self.messages)),
        )

    def accept_guard(self, lesson: Lesson, guard: Guard) -> None:
        from promoter.rules.guard_matching import trigger_words

        path = accepted_guards.path_in(self.workspace.project.state_dir)
        text = accepted_guards.with_guard(
            self.text(path), lesson.id, digest_of(guard), trigger_words(guard)
        )
        self.rewrite(path, text)
        self._take(suggesting.suggested(self.lines, lesson, guard))

    def set_suggestion(self, lesson: Lesson, suggestion: str) -> None:
        self._take(suggesting.restored(self.lines, lesson, suggestion))

    def withdraw_suggestion(self, lesson: Lesson) -> None:
        self._take(suggesting.withdrawn(self.lines, lesson))

    def _take(self, outcome: suggesting.Outcome) -> None:
        if outcome.target:
            self._set(outcome.target)
        if outcome.message:
            self.warn(outcome.message)

    def _is_accepted(self, lesson: Lesson) -> bool:
        path = accepted_guards.path_in(self.workspace.project.state_dir)
        accepted = accepted_guards.parsed(self.text(path)).get(lesson.id)
        return bool(accepted and accepted.digest == digest_of(lesson.guard or {}))

    def _end_guards(self) -> None:
        """Removing a guard revokes its approval, so writing it back does not restart it."""
        for event in self.events:
            now = self.lessons.get(event.subject)
            if event.before and event.before.guard and not (now and now.guard):
                self.withdraw_guard(event.subject)

    def withdraw_guard(self, lesson_id: str) -> None:
        path = accepted_guards.path_in(self.workspace.project.state_dir)
        if lesson_id in accepted_guards.parsed(self.text(path)):
            self.rewrite(path, accepted_guards.without(self.text(path), lesson_id) or None)
            self.messages.append(f"The guard of {lesson_id} is off.")

    def _text_edits(self, notes: tuple[NoteChange, ...]) -> Iterator[Edit]:
        # Beside a note there must be a MEMORY.md, or the host builds one that lists every note.
        needed = {
            self.lines.target(PROJECT, note.lesson.home).path
            for note in notes
            if note.lesson and note.lesson.target != GLOBAL
        }
        note_paths = {note.path for note in notes}
        for path in {**self._rewritten, **self.lines.targets}:
            before, text = self.workspace.files.document(path), self.text(path)
            exists = self._rewritten.get(path, before) is not None or path in needed
            role: Role = REWRITTEN if path in self._rewritten else TARGET
            edit = edit_between(path, role, before, text if text or exists else None)
            if edit and path not in note_paths:
                yield edit

    def _note_changes(self) -> Iterator[NoteChange]:
        document = self.workspace.files.document
        for lesson_id in {**self._original, **self.lessons}:
            before, after = self._original.get(lesson_id), self.lessons.get(lesson_id)
            if after and after != before:
                yield NoteChange(
                    after.path,
                    document(after.path),
                    after,
                    self.text((before or after).path),
                )
            if before and (not after or after.path != before.path):
                yield NoteChange(before.path, document(before.path))

    def _marker(self, path: str) -> Marker:
        if path not in self._markers:
            self._markers[path] = Marker(self.workspace.files.text(path))
        return self._markers[path]

    def _set(self, target: Target) -> None:
        self.lines = self.lines.with_target(target)

    def _tell_if_edited(self, target: Target, placement: Placement) -> None:
        if placement.is_edited:
            line = masked(target.lines[placement.row][:600])
            self.messages.append(f"This edited line is removed, and {_UNDO} brings it back: {line}")

    def _remove_row(
        self,
        lesson: Lesson,
        target: Target,
        placement: Placement | None,
        with_attached: bool = False,
    ) -> None:
        attached = target.attached(placement.row) if placement else ()
        is_ours = placement and placement.is_ours and (with_attached or not attached)
        if placement and is_ours and not self.workspace.files.leads_outside(target.path):
            self._tell_if_edited(target, placement)
            shorter = target.removed(placement.row, with_attached)
            self._set(shorter)
            if attached:
                self.rewrite(target.path, shorter.document.text)
                words = masked(" ".join(target.lines[row].strip() for row in attached))[:600]
                self.messages.append(
                    f"The text under it is removed, and {_UNDO} brings it back: {words}"
                )
        elif placement:
            self.messages.append(
                f"{target.path}:{placement.row + 1} was rewritten and may say more than "
                f"{lesson.id}, so it stays; edit it by hand."
            )
