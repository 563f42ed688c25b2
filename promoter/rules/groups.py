"""Gathers entries into groups that are, or would be, one lesson each."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from promoter.journal.entry import Entry
from promoter.journal.vocabulary import Kind
from promoter.lessons.lesson import Lesson, Source
from promoter.rules.gist import Gist, from_evidence
from promoter.rules.repeats import RepeatIndex, subject_terms
from promoter.text import words
from promoter.text.document import digest

# Entries without ids are compared with this many vanished ones at most, to stay linear.
MAX_EARLIER = 20


class Member(NamedTuple):
    """An entry in its setting.

    `is_private`: its journal is in the memory directory, so is the user's alone.
    `may_mark`: false for the team's journal, which a private promotion leaves alone.
    """

    entry: Entry
    gist: Gist
    journal: str
    is_private: bool
    may_mark: bool

    @property
    def may_go_global(self) -> bool:
        is_claudes = self.entry.first("source").lower().startswith("claude")
        return self.is_private and not is_claudes and "origin" not in self.entry.fields

    def as_source(self) -> Source:
        entry = self.entry
        title = digest(entry.title, length=6) if entry.title else ""
        said = (text for name, text in self.gist.evidence.items() if name != "pattern")
        evidence = digest(" ".join(" ".join(said).split()), length=6)
        return Source(entry.handle, entry.id, title, evidence, self.journal)


class Group:
    """`known` members are the lesson's sources, and `edited` ones were, before a change.

    `is_from_here` is false for a global lesson whose entries lie in another project's journals.
    """

    def __init__(self, lesson: Lesson | None = None, is_from_here: bool = True) -> None:
        self.lesson, self.is_from_here = lesson, is_from_here
        self.members: list[Member] = []
        self.known: set[str] = set()
        self.edited: dict[str, Source] = {}
        self.is_merged_by_agent = False

    @property
    def name(self) -> str:
        return self.lesson.id if self.lesson else self.members[0].entry.handle

    def occurrences(self) -> int:
        """A journal that was copied to a second place repeats nothing."""
        if len(self.members) == 1:
            return _recurrence(self.members[0].entry)
        journals: dict[str, str] = {}
        entries = [member.entry for member in self.members]
        count = sum(journals.setdefault(e.id or e.handle, e.file) == e.file for e in entries)
        return max(count, *map(_recurrence, entries))


def gather(
    members: list[Member],
    lessons: list[Lesson],
    kinds: dict[str, Kind],
    is_from_here: Callable[[Lesson], bool],
) -> list[Group]:
    live_first = sorted(lessons, key=lambda one: bool(one.retired))
    groups = [Group(lesson, is_from_here(lesson)) for lesson in live_first]
    index: RepeatIndex[Group] = RepeatIndex()
    owners: dict[str, Group] = {}
    vanished: dict[tuple[str, str], list[tuple[Source, Group]]] = {}
    present = {member.entry.handle for member in members}
    for group in groups:
        assert group.lesson
        index.add(lesson_gist(group.lesson, kinds), group)
        for source in group.lesson.sources:
            owners.setdefault(source.handle, group)
            if source.handle not in present and group.is_from_here:
                vanished.setdefault((source.journal, source.id), []).append((source, group))
    strangers = []
    for member in members:
        if owner := owners.get(member.entry.handle):
            owner.members.append(member)
            owner.known.add(member.entry.handle)
            index.add(member.gist, owner)
        else:
            strangers.append(member)
    for member in strangers:
        entry, gist = member.entry, member.gist
        is_apart = gist.is_garbled or entry.status in ("rejected", "retired", "unknown")
        earlier = not is_apart and vanished.get((member.journal, entry.id))
        found = _edited_source(member, earlier[: -MAX_EARLIER - 1 : -1], kinds) if earlier else None
        if not (found or is_apart or "supersedes" in entry.fields):
            found = index.find(gist)
        if not found:
            groups.append(found := Group())
        found.members.append(member)
        if not is_apart:
            index.add(gist, found)
    return groups


def lesson_gist(lesson: Lesson, kinds: dict[str, Kind]) -> Gist:
    is_error = lesson.kind in kinds and kinds[lesson.kind].promote == "fix"
    return from_evidence(is_error, lesson.evidence)


def _recurrence(entry: Entry) -> int:
    count = entry.fields.get("recurrence", "").partition(" ")[0]
    return max(int(count[:6]), 1) if count.isascii() and count.isdigit() else 1


def _edited_source(
    member: Member, vanished: list[tuple[Source, Group]], kinds: dict[str, Kind]
) -> Group | None:
    """Ids are reused, in other branches above all, so an id alone proves it only with our mark."""
    entry = member.entry
    is_marked = entry.status == "promoted"
    for source, group in vanished if is_marked or not member.may_mark else ():
        assert group.lesson
        if entry.id and any(known.entry.id == entry.id for known in group.members):
            continue
        said = subject_terms(lesson_gist(group.lesson, kinds))
        likeness = words.overlap(subject_terms(member.gist), said)
        same_title = bool(entry.title) and source.title_digest == member.as_source().title_digest
        needed = (0 if entry.id else 0.3) if is_marked else 0.5 if entry.id else 0.6
        if same_title or likeness >= needed:
            group.edited[entry.handle] = source
            return group
    return None
