"""Finds what an ID means: a handle, a lesson id, or a journal id that only one lesson has."""

from __future__ import annotations

import os
from collections.abc import Collection

from promoter.journal.entry import Entry
from promoter.lessons.lesson import Lesson
from promoter.refusal import Refusal
from promoter.rules.groups import Group
from promoter.store.plan import Event
from promoter.workspace.workspace import Workspace


def by_name(groups: list[Group]) -> dict[str, list[Group]]:
    found: dict[str, list[Group]] = {}
    for group in groups:
        for name in _names(group):
            found.setdefault(name, []).append(group)
    return found


def group_named(name: str, groups: list[Group]) -> Group:
    return only_group_named(name, by_name(groups))


def only_group_named(name: str, named: dict[str, list[Group]]) -> Group:
    found = named.get(name.lower(), [])[:100]
    live = [group for group in found if not (group.lesson and group.lesson.retired)]
    if len(found) == 1 or len(live) == 1:
        return (live or found)[0]
    if found:
        raise ambiguous(name, [_describe(group) for group in found[:10]])
    raise Refusal(
        f"No entry or lesson is called {name}",
        "`promote-memory plan` lists the entries, and `promote-memory status` the lessons.",
        "not_found",
    )


def lesson_named(name: str, groups: list[Group]) -> Lesson:
    group = group_named(name, groups)
    lesson = group.lesson
    if not lesson and any(member.entry.status == "promoted" for member in group.members):
        hint = f"To have it back: promote-memory edit {name} --restore, or apply {name}"
        raise Refusal(f"{name} is marked as promoted, but no readable note names it", hint)
    if not lesson:
        raise Refusal(f"{name} is no lesson yet", f"Promote it: promote-memory apply {name}")
    return lesson


def entry_named(name: str, entries: list[Entry]) -> Entry | None:
    found = [entry for entry in entries if name.lower() in (entry.handle, entry.id.lower())]
    if len(found) > 1:
        raise ambiguous(name, [_where(entry) for entry in found])
    return found[0] if found else None


def is_about(event: Event, entry: Entry, handles: Collection[str]) -> bool:
    """`handles` are those of all entries. The id counts only where the event's handle is no more.

    That is so after an edit, and for events from before they held one.
    """
    if event.handle in handles:
        return event.handle == entry.handle
    return event.subject == entry.name


def open_work_named(name: str, workspace: Workspace) -> Entry | None:
    """A task, decision or other entry of a kind that never becomes a lesson."""
    return entry_named(name, [e for e in workspace.entries if not workspace.kinds[e.kind].promote])


def ambiguous(name: str, candidates: list[str]) -> Refusal:
    return Refusal(
        f"{name} is ambiguous: {'; '.join(candidates[:10])}",
        "Name the one you mean by its handle.",
        "ambiguous",
    )


def _names(group: Group) -> set[str]:
    names = {name for m in group.members for name in (m.entry.handle, m.entry.id.lower())}
    if lesson := group.lesson:
        names.add(lesson.id.lower())
        if group.is_from_here:
            names.add(os.path.basename(lesson.path).removesuffix(".md"))
            names.update(name.lower() for s in lesson.sources for name in (s.handle, s.id))
    return names - {""}


def _describe(group: Group) -> str:
    if group.members:
        return _where(group.members[0].entry)
    return f"{group.name} ({group.lesson.title if group.lesson else ''})"


def _where(entry: Entry) -> str:
    return f"{entry.handle} ({os.path.basename(entry.file)}:{entry.line}, {entry.title[:50]})"
