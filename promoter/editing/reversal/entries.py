"""Takes an entry that was filed here out of its journal, if it is still as it was written."""

from __future__ import annotations

from promoter.editing.changeset import Changeset
from promoter.editing.reversal.files import is_unchanged
from promoter.journal.entry import Entry
from promoter.refusal import Refusal
from promoter.store.edit import Edit
from promoter.store.history import History, Run, storable
from promoter.store.plan import Event, Plan
from promoter.text.document import BOM, Splice
from promoter.workspace.lookup import is_about
from promoter.workspace.workspace import Workspace


def entry_taken_out(
    workspace: Workspace, history: History, entry: Entry, events: list[tuple[Run, Event]]
) -> Plan:
    handles = {one.handle for one in workspace.entries}
    runs = [
        run
        for run, event in events
        if event.action in ("recorded", "heard") and is_about(event, entry, handles)
        if run.root == storable(workspace.project.root)
    ]
    if not runs:
        message = f"{entry.name} was not recorded here, and has no lesson to take back"
        raise Refusal(message, "`promote-memory log` shows what was done.")
    for run in reversed(runs):
        edits = history.edits(run.id)
        if removal := _removal(workspace, entry, edits):
            break
    else:
        raise Refusal(f"{entry.name} was edited since", f"Delete it at {entry.file}:{entry.line}.")
    changes = Changeset(workspace)
    reason = "the entry was taken out again"
    changes.events.append(Event(entry.id, "undone", reason, handle=entry.handle))
    changes.messages.append(f"Took {entry.id} out: {' '.join(entry.text().split())}")
    if sum(other.id == run.id for other, _ in events) == 1 and all(map(is_unchanged, edits)):
        exact = tuple(edit.reversed() for edit in edits)
        return changes.plan("undo")._replace(edits=exact, takes_back=run.id)
    changes.splice(entry.file, [removal])
    return changes.plan("undo")


def _removal(workspace: Workspace, entry: Entry, edits: list[Edit]) -> Splice | None:
    """Of the entry's own lines and one blank one, if they are lines that these edits added."""
    text = workspace.files.text(entry.file)
    rows = [f"{row}\n" for row in text.removeprefix(BOM).split("\n")]
    rows[-1] = rows[-1].removesuffix("\n")
    start = entry.line - 1
    for written in _entries_added(workspace, entry, edits):
        stop = start + len(written)
        is_whole = not "".join(rows[stop : stop + 1]).strip()
        if is_whole and [row.rstrip("\r\n") for row in rows[start:stop]] == written:
            if start and not rows[start - 1].strip():
                start -= 1
            elif not start:
                stop += 1
            offset = text.startswith(BOM) + sum(map(len, rows[:start]))
            return Splice(offset, "".join(rows[start:stop]), "")
    return None


def _entries_added(workspace: Workspace, entry: Entry, edits: list[Edit]) -> list[list[str]]:
    """The lines of each added entry that has this one's handle."""
    from promoter.journal.reader import read_journal

    identity, found = workspace.journal_identity(entry.file), []
    for added in (one.new for edit in edits if edit.path == entry.file for one in edit.splices):
        lines = added.replace("\r\n", "\n").split("\n")
        entries, _ = read_journal(added, entry.file, identity, workspace.vocabulary)
        stops = [*(one.line - 1 for one in entries[1:]), len(lines)]
        found += [
            "\n".join(lines[one.line - 1 : stop]).rstrip("\n").split("\n")
            for one, stop in zip(entries, stops)
            if one.handle == entry.handle
        ]
    return found
