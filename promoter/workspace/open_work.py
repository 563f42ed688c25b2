"""Where each task, decision or handoff stands. It is worked out, so no mark can go stale."""

from __future__ import annotations

import os
from datetime import date, timedelta

from promoter import clock
from promoter.journal.entry import Entry
from promoter.journal.headers import find_date
from promoter.journal.vocabulary import CLOSED, Kind
from promoter.rules import facts
from promoter.rules.facts import Fact
from promoter.workspace.workspace import Workspace


def recorded_entries(workspace: Workspace) -> list[Entry]:
    """Oldest first, from the memory directory only: a repository must not speak at start-up."""
    files = {kind.file for kind in workspace.kinds.values() if not kind.promote or kind.prime}
    entries = [
        member.entry
        for path in workspace.journals
        if os.path.basename(path).lower() in files
        for member in workspace.members_of(path)
        if member.is_private
    ]
    return sorted(entries, key=lambda entry: entry.date)


def standing_facts(workspace: Workspace) -> list[Fact]:
    entries = [entry for entry in recorded_entries(workspace) if entry.kind == facts.KIND]
    states = work_states(workspace) if entries else {}
    standing = (entry for entry in entries if states[entry.handle] in ("open", "stale"))
    return [fact for e in standing if (fact := facts.fact_in(e.title or e.prose, e.name))]


def work_states(workspace: Workspace) -> dict[str, str]:
    """By handle: open, stale, archived, replaced or closed."""
    entries = recorded_entries(workspace)
    replaced: set[tuple[str, str]] = set()
    latest: set[tuple[str, str]] = set()
    states = {}
    for entry in reversed(entries):
        kind = workspace.kinds[entry.kind]
        place, idle = (entry.kind, entry.first("branch")), idle_days(entry, workspace.today)
        if {(entry.kind, entry.id.lower()), (entry.kind, entry.handle)} & replaced or (
            kind.one_per_branch and place in latest
        ):
            state = "replaced"
        elif entry.status in (*CLOSED, "resolved"):
            state = "closed"
        elif "" < archive_day(entry, kind) <= workspace.today:
            state = "archived"
        else:
            state = "stale" if 0 < kind.stale_days <= idle else "open"
        states[entry.handle] = state
        latest.add(place)
        replaced.update((entry.kind, name.lower()) for name in entry.superseded_ids())
    return states


def archived_entries(workspace: Workspace) -> list[tuple[Entry, str]]:
    """Each with the day on which it was archived, the latest first."""
    states = work_states(workspace)
    archived = [
        (entry, archive_day(entry, workspace.kinds[entry.kind]))
        for entry in recorded_entries(workspace)
        if states[entry.handle] == "archived"
    ]
    return sorted(archived, key=lambda pair: pair[1], reverse=True)


def archive_day(entry: Entry, kind: Kind) -> str:
    """Empty if never. A later date in its text, such as a deadline, postpones it."""
    if kind.archive_days <= 0 or not _touched(entry):
        return ""
    dated = (find_date(word) for word in entry.text().split() if "20" in word)
    last = date.fromisoformat(max([_touched(entry), *dated])[:10])
    return (last + timedelta(min(kind.archive_days, (date.max - last).days))).isoformat()


def idle_days(entry: Entry, today: str) -> int:
    return clock.days_between(_touched(entry), today) if _touched(entry) else 0


def _touched(entry: Entry) -> str:
    return find_date(entry.first("updated")) or entry.date
