"""Files entries in the memory directory, each with the next free id."""

from __future__ import annotations

import re
from collections.abc import Sequence

from promoter.context import Context
from promoter.editing.changeset import Changeset
from promoter.editing.diff import render_diff
from promoter.editing.known_entries import WHO, KnownEntries, summary_of
from promoter.hosts.claude_code.names import HOST_NAME
from promoter.journal.composing import NewEntry, compose, next_id
from promoter.journal.entry import Entry, names_with_handles
from promoter.journal.vocabulary import Kind
from promoter.refusal import Refusal
from promoter.rules import facts
from promoter.rules.gist import Gist, gist_of
from promoter.store.edit import edit_between
from promoter.store.plan import WHEN_NAMED, Event, EventAction, Plan
from promoter.text import words
from promoter.text.document import Splice, decode, line_ending
from promoter.text.secrets import MASK
from promoter.workspace.lookup import entry_named
from promoter.workspace.next_entry import free_id, journal_of
from promoter.workspace.workspace import Workspace

MAX_CHARACTERS = 20_000
MAX_ENTRIES = 200
_SIGNS = r"!?[<>=+#%$€£~^&|≤≥≠]+"


class Filing:
    """`subjects` are the entries that say what was given: the new ones, or their known twins."""

    def __init__(
        self, workspace: Workspace, entries: Sequence[NewEntry], action: EventAction = "recorded"
    ) -> None:
        """`undo` leaves a `recorded` entry in its journal, since its text is nowhere else."""
        self._action = action
        if len(entries) > MAX_ENTRIES:
            message = f"That is over {MAX_ENTRIES} entries; none was added"
            raise Refusal(message, "Send them in parts.")
        self.subjects: list[Entry] = []
        self.workspace, self.changes = workspace, Changeset(workspace)
        self.appended: dict[str, str] = {}
        self._latest_ids: dict[str, str] = {}
        self._known = KnownEntries(workspace)

        for new in entries:
            self._add(new)

    def plan(self) -> Plan:
        return self.changes.plan("add", undo=WHEN_NAMED)

    def workspace_after(self) -> Workspace:
        """The project as it will be with the entries filed."""
        files = self.workspace.files
        pending = {e.path: e.applied_to(files.data(e.path)) for e in self.plan().edits}
        return Workspace(self.workspace.project, files=files.with_pending(pending))

    def followed_by(self, later: Plan) -> Plan:
        """One plan for the filing and for one that was made in `workspace_after`."""
        filing, files = self.plan(), self.workspace.files
        second = {edit.path: edit for edit in later.edits}
        both = []
        for edit in filing.edits:
            data = edit.applied_to(files.data(edit.path))
            data = second.pop(edit.path).applied_to(data) if edit.path in second else data
            text = decode(data or b"", edit.encoding).text
            both.append(edit_between(edit.path, edit.role, files.document(edit.path), text))
        edits = (*second.values(), *filter(None, both))
        return later._replace(
            edits=edits,
            diff="\n".join(render_diff(edit, files.text(edit.path)) for edit in edits),
            events=(*filing.events, *later.events),
            messages=(*filing.messages, *later.messages),
        )

    def _add(self, new: NewEntry) -> None:
        from promoter.journal.reader import read_journal

        workspace, messages = self.workspace, self.changes.messages
        kind = self._checked_kind(new)
        if kind.one_per_branch:
            position = {"branch": workspace.branch, "commit": workspace.commit()}
            # The time tells which is the later one, when two machines wrote one on the same day.
            new = new._replace(
                fields={**position, "updated": workspace.context.clock.now(), **new.fields}
            )
        if given := new.fields.get("supersedes", "").strip():
            names = [handle or name for name, handle in names_with_handles(given)]
            new = new._replace(fields={**new.fields, "supersedes": self._superseded(names, kind)})
        if origin := _origin(workspace.context, kind, new):
            new = new._replace(fields={**new.fields, "origin": origin})
        # The journals are searched once: after that, the highest id is one of ours.
        latest = self._latest_ids.get(kind.name)
        entry_id = next_id(kind, workspace.today, [latest]) if latest else free_id(workspace, kind)
        lines = compose(entry_id, new, workspace.vocabulary)
        path = journal_of(workspace, kind)
        identity = workspace.journal_identity(path)
        (entry,), _ = read_journal("\n".join(lines), path, identity, workspace.vocabulary)
        gist = gist_of(entry, kind)
        twin = self._known.twin_of(entry, gist)
        if twin and not self._adds_something(entry, gist, twin):
            self._mark_as_still_open(twin)
            self.subjects.append(twin)
            messages.append(
                f"Warning: already known as {twin.name}, so nothing was added: {summary_of(twin)}"
            )
            return
        self._append(path, lines)
        self._latest_ids[kind.name] = entry_id
        self.subjects.append(entry)
        self.changes.events.append(
            Event(entry_id, self._action, summary_of(entry), handle=entry.handle)
        )
        messages.append(f"Added {entry_id} to {path}")
        if twin:
            messages.append(f"Warning: already known as {twin.name}; this entry adds to it.")
        if any(MASK in line for line in lines):
            messages.append(f"A secret in {entry_id} was replaced by {MASK}.")
        if missing := [name for name in kind.needs if name not in entry.fields]:
            lacking = ", ".join(missing)
            messages.append(f"{entry_id} is incomplete until it has: {lacking}. Add that there.")
        for name, text in [] if "supersedes" in entry.fields else self._known.conflicts_with(gist):
            messages.append(f'Warning: {entry.id} conflicts with {name}: "{text}"')
        self._known.add(entry, gist)

    def _checked_kind(self, new: NewEntry) -> Kind:
        workspace = self.workspace
        if new.kind not in workspace.kinds:
            hint = f"Put the kind before the text. It is one of: {', '.join(workspace.kinds)}."
            raise Refusal(f"There is no kind {new.kind[:60]!r}", hint)
        kind = workspace.kinds[new.kind]
        if not (new.text.strip() or new.fields.get(kind.main, "").strip()):
            raise Refusal(
                f"The {kind.name} has no text", f"Try: promote-memory add {kind.name} 'TEXT'"
            )
        if len(new.text) + sum(map(len, new.fields.values())) > MAX_CHARACTERS:
            raise Refusal(f"The entry is over {MAX_CHARACTERS:,} characters", "Shorten it.")
        if kind.name == facts.KIND and not facts.fact_in(new.text):
            hint = f"Write NAME RELATION NAME, with one of: {', '.join(facts.RELATIONS)}."
            raise Refusal("That fact has no known relation; nothing was added", hint)
        return kind

    def _superseded(self, names: list[str], kind: Kind) -> str:
        """Each id gets its entry's handle beside it, as two machines can give out one id."""
        workspace, entries = self.workspace, self._known.entries
        peers = {
            k.name for k in workspace.kinds.values() if k is kind or (k.promote and kind.promote)
        }
        lessons = {lesson.id.lower() for lesson in workspace.lessons if kind.promote}
        written = []
        for name in names:
            found = [
                e
                for e, _ in entries
                if e.kind in peers and name.lower() in (e.id.lower(), e.handle)
            ]
            # Entries that become lessons may share an id as copies of one journal.
            entry = entry_named(name, found) if len(found) == 1 or not kind.promote else None
            written.append(f"{entry.id} ({entry.handle})" if entry and entry.id else name)
            if not (found or name.lower() in lessons):
                raise Refusal(
                    f"There is no {kind.name} {name} to supersede", "`search WORDS` finds its id."
                )
        return ", ".join(written)

    def _adds_something(self, entry: Entry, gist: Gist, twin: Entry) -> bool:
        """A new field, word, sign or order does, as does an error that recurs on another day."""
        is_fuller = bool(entry.fields.keys() - twin.fields.keys() - {*WHO})
        said = [entry.title, *(text for name, text in entry.fields.items() if name not in WHO)]
        is_fuller = is_fuller or not all(_is_said_in(text, twin.text()) for text in said)
        return is_fuller or (gist.is_error and twin.date != self.workspace.today)

    def _mark_as_still_open(self, entry: Entry) -> None:
        """Adding a task again shows that it is still open."""
        if self._known.states.get(entry.handle) == "stale":
            self._known.states[entry.handle] = "open"
            self.changes.events.append(
                Event(entry.name, "restated", "it is still open", handle=entry.handle)
            )
            kind = self.workspace.kinds[entry.kind]
            line = f"{self.workspace.vocabulary.label('updated', kind)}: {self.workspace.today}"
            self.changes.add_line(entry, line)

    def _append(self, path: str, lines: list[str]) -> None:
        document = self.workspace.files.document(path)
        if document and document.fault:
            raise Refusal(f"Cannot add an entry to {path}: {document.fault}", "Save it as UTF-8.")
        text = self.workspace.files.text(path)
        eol, so_far = line_ending(text), text[-4:] + self.appended.get(path, "")
        gap = "" if not so_far or so_far.endswith(eol * 2) else eol * (2 - so_far.endswith(eol))
        addition = gap + eol.join(lines) + eol
        self.appended[path] = self.appended.get(path, "") + addition
        self.changes.splice(path, [Splice(len(text), "", addition)])


def _origin(context: Context, kind: Kind, new: NewEntry) -> str:
    """With an origin, it is not made global unasked. A handoff always names its agent."""
    if context.origin or context.caller == "client":
        return context.origin or "a client"
    if context.claudes_turn and kind.promote:
        return new.fields.get("origin", "").strip() or HOST_NAME
    return HOST_NAME if context.caller == "agent" and kind.one_per_branch else ""


def _is_said_in(text: str, known: str) -> bool:
    """Order and signs count: "A over B" is not "B over A", nor "> 5" "< 5"."""
    about, known_words = words.terms(text), iter(words.sequence(known))
    in_order = all(word in known_words for word in words.sequence(text) if word in about)
    return in_order and set(re.findall(_SIGNS, text)) <= set(re.findall(_SIGNS, known))
