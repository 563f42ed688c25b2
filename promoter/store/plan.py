"""A plan: verdicts with reasons, and the exact edits. A value, made without writing."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple

from promoter.journal.entry import Entry, Notice
from promoter.lessons.lesson import Lesson, Scope
from promoter.lessons.note import render_note
from promoter.rules.criteria import VerdictCode
from promoter.store.edit import JOURNAL, NOTE, Edit, edit_between
from promoter.store.offers import Offer
from promoter.text.document import Document, digest

VerdictAction = Literal["promote", "skip", "done"]
EventAction = Literal[
    "recorded",
    "heard",
    "restated",
    "closed",
    "held",
    "marked",
    "promoted",
    "repeated",
    "updated",
    "reworded",
    "moved",
    "merged",
    "removed",
    "linked",
    "guarded",
    "unguarded",
    "watched",
    "unwatched",
    "pinned",
    "unpinned",
    "retired",
    "restored",
    "reviewed",
    "relinked",
    "joined",
    "paired",
    "synced",
    "accepted",
    "declined",
    "postponed",
    "undone",
]
SYNC_ACTIONS: tuple[EventAction, ...] = ("joined", "paired", "synced", "accepted")

UndoPolicy = Literal["plain", "when_named", "passed_over", "is_undo"]
# `undo` with no ID takes it back.
PLAIN: Final = "plain"
# It only filed entries, whose text is nowhere else: `undo` says so, and `undo ID` takes one out.
WHEN_NAMED: Final = "when_named"
# Nobody asked for it, or it changed nothing: `undo` goes on to the run before it.
PASSED_OVER: Final = "passed_over"
IS_UNDO: Final = "is_undo"


class Verdict(NamedTuple):
    """`is_waiting`: nothing is wrong with the entry, but this run did not get to it.

    `is_blocked`: its target takes no line at all, so making room would not help.
    """

    entry: Entry
    action: VerdictAction
    code: VerdictCode
    reason: str
    target: Scope | None = None
    lesson: str | None = None
    group: str | None = None
    is_waiting: bool = False
    is_blocked: bool = False


class Mark(NamedTuple):
    """An entry that was marked, and its status before."""

    file: str
    handle: str
    had_status: bool
    status: str


class Event(NamedTuple):
    """What happened to a lesson, or with no lesson on either side, to the entry named `subject`.

    `handle` is that entry's: two machines can give out the same id. `replaced_by` is the lesson
    for which a retired one made way.
    """

    subject: str
    action: EventAction
    reason: str
    before: Lesson | None = None
    after: Lesson | None = None
    marks: tuple[Mark, ...] = ()
    handle: str = ""
    replaced_by: str = ""

    def applied_to(self, lesson: Lesson) -> Lesson:
        """The lesson with just those fields changed that this event changed."""
        assert self.before and self.after
        old, new = self.before.evidence, self.after.evidence
        changed = {
            name: new.get(name, "") for name in {**old, **new} if old.get(name) != new.get(name)
        }
        evidence = {name: text for name, text in {**lesson.evidence, **changed}.items() if text}
        fields = zip(lesson, self.before, self.after)
        merged = Lesson._make(own if was == now else now for own, was, now in fields)
        return merged._replace(evidence=evidence)


class Hold(NamedTuple):
    """It lapses when the entry changes: an edit changes the handle. An empty status means any."""

    handle: str
    status: str
    reason: str


class Reading(NamedTuple):
    """A message that the agent has read. `repeats` is the loaded rule that it says again."""

    message: str
    conversation: str = ""
    at: str = ""
    repeats: str = ""


class NoteChange(NamedTuple):
    """Rendered only for writing, which spares a preview the YAML library. No lesson deletes it."""

    path: str
    before: Document | None
    lesson: Lesson | None = None
    earlier_text: str = ""
    written: Lesson | None = None

    def edit(self) -> Edit | None:
        after = render_note(self.lesson, self.earlier_text, self.written) if self.lesson else None
        return edit_between(self.path, NOTE, self.before, after)


class Plan(NamedTuple):
    """`messages` are for the user; `takes_back` is the run that an undo reverses.

    `evidence` is shown with the diff, if the user is asked. Two things lighten what the gate reads
    from a plan: `earned_global` has the lessons that the user's own entry sends to every project,
    and `is_arrival` says that its changes to the memory folder are a merge from elsewhere.
    `given_id` stands in for the id of a plan whose edits hold something random.
    `verb` is only shown. `is_approved`: the user said yes to this plan of an agent's.
    `is_tidy`: all of the memory was looked over, so no tidy is due for a while.
    `new_items` are the ids of what it puts into the inbox. `run_id` is set once it has landed.
    """

    verb: str
    edits: tuple[Edit, ...] = ()
    notes: tuple[NoteChange, ...] = ()
    diff: str = ""
    events: tuple[Event, ...] = ()
    holds: tuple[Hold, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    notices: tuple[Notice, ...] = ()
    messages: tuple[str, ...] = ()
    takes_back: int = 0
    evidence: str = ""
    earned_global: frozenset[str] = frozenset()
    is_arrival: bool = False
    given_id: str = ""
    readings: tuple[Reading, ...] = ()
    undo: UndoPolicy = PLAIN
    is_approved: bool = False
    is_tidy: bool = False
    offers: tuple[Offer, ...] = ()
    new_items: tuple[str, ...] = ()
    run_id: int = 0

    @property
    def id(self) -> str:
        """Notes hold the time of day, so only their earlier state counts."""
        verdicts = [(v.entry.handle, v.code, v.target, v.lesson) for v in self.verdicts]
        edits = [edit[:5] for edit in self.edits], [note[:2] for note in self.notes]
        parts: tuple[object, ...] = (self.verb, verdicts, edits)
        if not verdicts:
            parts += (self.takes_back, self.holds, [event[:3] for event in self.events])
        return self.given_id or digest(repr(parts), length=10)

    @property
    def tells_history(self) -> bool:
        return bool(self.events or self.holds or self.readings or self.offers)

    @property
    def is_one_setting(self) -> bool:
        """One rename lands it and nobody undoes it, so history has no use for it."""
        tells_nothing = not (self.tells_history or self.notes)
        return self.undo == PASSED_OVER and tells_nothing and len(self.edits) == 1

    def steps(self) -> tuple[Edit, ...]:
        """Notes, then lines, then marks: each step only builds on what has landed."""
        live = [note for note in self.notes if note.lesson and not note.lesson.retired]
        steps = (
            *(note.edit() for note in live),
            *(edit for edit in self.edits if edit.role != JOURNAL),
            *(note.edit() for note in self.notes if note not in live),
            *(edit for edit in self.edits if edit.role == JOURNAL),
        )
        return tuple(step for step in steps if step)
