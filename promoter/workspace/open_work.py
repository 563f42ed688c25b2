"""Where each task, decision or handoff stands. It is worked out, so no mark can go stale."""

from __future__ import annotations

import os
import re
from datetime import date, timedelta

from promoter import clock
from promoter.journal.entry import Entry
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
    entries.sort(key=lambda entry: entry.date)
    # A journal has them in the order of their arrival, which is all that is known of the others.
    timed = iter(sorted(filter(_time_written, entries), key=_time_written))
    return [next(timed) if _time_written(entry) else entry for entry in entries]


def _time_written(entry: Entry) -> str:
    time = entry.first("updated")
    return time if re.fullmatch(r"[\d-]{10}T[\d:.]{8,12}Z", time) else ""


def supersessions(entries: list[Entry]) -> tuple[set[str], dict[str, Entry]]:
    """The handles of the entries that a later one replaces, and of those that it may replace.

    The second have an id that fits several entries, and come with the entry that names it.
    """
    earlier: dict[tuple[str, str], list[str]] = {}
    handles = {entry.handle for entry in entries}
    replaced: set[str] = set()
    in_doubt: dict[str, Entry] = {}
    for entry in entries:
        for name in map(str.lower, entry.superseded_names(handles)):
            found = [name] if name in handles else earlier.get((entry.kind, name), [])
            if len(found) == 1:
                replaced.update(found)
            else:
                in_doubt.update(dict.fromkeys(found, entry))
        earlier.setdefault((entry.kind, entry.id.lower()), []).append(entry.handle)
    return replaced, in_doubt


def standing_facts(workspace: Workspace) -> list[Fact]:
    entries = [entry for entry in recorded_entries(workspace) if entry.kind == facts.KIND]
    states = work_states(workspace) if entries else {}
    standing = (entry for entry in entries if states[entry.handle] in ("open", "stale"))
    return [fact for e in standing if (fact := facts.fact_in(e.title or e.prose, e.name))]


def work_states(workspace: Workspace) -> dict[str, str]:
    """By handle: open, stale, archived, replaced or closed."""
    entries = recorded_entries(workspace)
    replaced, _ = supersessions(entries)
    latest: set[tuple[str, str]] = set()
    states = {}
    for entry in reversed(entries):
        kind = workspace.kinds[entry.kind]
        place, idle = (entry.kind, entry.first("branch")), idle_days(entry, workspace.today)
        if entry.handle in replaced or (kind.one_per_branch and place in latest):
            state = "replaced"
        elif entry.status in (*CLOSED, "resolved"):
            state = "closed"
        elif "" < archive_day(entry, kind) <= workspace.today:
            state = "archived"
        else:
            state = "stale" if 0 < kind.stale_days <= idle else "open"
        states[entry.handle] = state
        latest.add(place)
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
    if kind.archive_days <= 0 or not _last_touched_day(entry):
        return ""
    from promoter.journal.headers import find_date

    dated = (find_date(word) for word in entry.text().split() if "20" in word)
    last = date.fromisoformat(max([_last_touched_day(entry), *dated])[:10])
    return (last + timedelta(min(kind.archive_days, (date.max - last).days))).isoformat()


def idle_days(entry: Entry, today: str) -> int:
    return clock.days_between(_last_touched_day(entry), today) if _last_touched_day(entry) else 0


def _last_touched_day(entry: Entry) -> str:
    from promoter.journal.headers import find_date

    return find_date(entry.first("updated")) or entry.date
