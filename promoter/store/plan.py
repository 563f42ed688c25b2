"""A plan: verdicts with reasons, and the exact edits. A value, made without writing."""

from __future__ import annotations

from typing import NamedTuple

from promoter.journal.entry import Entry, Notice
from promoter.lessons.lesson import Lesson
from promoter.store.edit import Edit
from promoter.text.document import digest


class Verdict(NamedTuple):
    entry: Entry
    action: str
    code: str
    reason: str
    target: str | None = None
    lesson: str | None = None
    group: str | None = None


class Mark(NamedTuple):
    """An entry that was marked, and its status before."""

    file: str
    handle: str
    had_status: bool
    status: str


class Event(NamedTuple):
    """What happened to a lesson, or with no lesson on either side, to the entry named `subject`."""

    subject: str
    action: str
    reason: str
    before: Lesson | None = None
    after: Lesson | None = None
    marks: tuple[Mark, ...] = ()


class Hold(NamedTuple):
    """It lapses when the entry changes: an edit changes the handle. An empty status means any."""

    handle: str
    status: str
    reason: str


class Plan(NamedTuple):
    """`messages` are for the user; `takes_back` is the run that an undo reverses."""

    verb: str
    edits: tuple[Edit, ...] = ()
    diff: str = ""
    events: tuple[Event, ...] = ()
    holds: tuple[Hold, ...] = ()
    verdicts: tuple[Verdict, ...] = ()
    notices: tuple[Notice, ...] = ()
    messages: tuple[str, ...] = ()
    takes_back: int = 0

    @property
    def id(self) -> str:
        """Notes hold the time of day, so only their earlier state counts."""
        verdicts = [(v.entry.handle, v.action, v.code, v.target, v.lesson) for v in self.verdicts]
        edits = [(e.path, e.before, e.role == "note" or e.after) for e in self.edits]
        return digest(repr((self.verb, verdicts, edits)), length=10)
