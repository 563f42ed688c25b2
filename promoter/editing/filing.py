"""Files entries in the memory directory, each with the next free id."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cached_property

from promoter.context import Context
from promoter.editing.changeset import Changeset
from promoter.editing.diff import render_diff
from promoter.hosts.claude_code.names import HOST_NAME
from promoter.journal.composing import NewEntry, compose, next_id
from promoter.journal.entry import Entry
from promoter.journal.vocabulary import Kind
from promoter.refusal import Refusal
from promoter.rules import facts
from promoter.rules.conflicts import contradicts
from promoter.rules.gist import Gist, gist_of
from promoter.rules.repeats import is_repeat, says_the_same
from promoter.store.edit import edit_between
from promoter.store.plan import Event, EventAction, Plan
from promoter.text import words
from promoter.text.document import Splice, decode, line_ending
from promoter.text.secrets import MASK
from promoter.workspace.open_work import work_states
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.workspace import Workspace

MAX_CHARACTERS = 20_000
MAX_ENTRIES = 200
_WHO = {"source", "origin"}
_SIGNS = r"!?[<>=+#%$€£~^&|≤≥≠]+"


def free_id(workspace: Workspace, kind: Kind) -> str:
    texts = map(workspace.files.text, workspace.journals)
    return next_id(kind, workspace.today, texts)


def journal_of(workspace: Workspace, kind: Kind) -> str:
    usual = os.path.join(workspace.project.memory_dir, kind.file)
    return next((path for path in workspace.journals if path.lower() == usual.lower()), usual)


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
        members = [member for path in workspace.journals for member in workspace.members_of(path)]
        self.states = work_states(workspace)
        self.known = [(member.entry, member.gist) for member in members]

        for new in entries:
            self._add(new)

    def plan(self) -> Plan:
        return self.changes.plan("add")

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

    @cached_property
    def rules(self) -> list[Rule]:
        return rules_in_force(self.changes.lines)

    def _add(self, new: NewEntry) -> None:
        from promoter.journal.reader import read_journal

        workspace, messages = self.workspace, self.changes.messages
        kind = self._checked_kind(new)
        if kind.one_per_branch:
            position = {"branch": workspace.branch, "commit": workspace.commit()}
            new = new._replace(fields={**position, **new.fields})
        if origin := _origin(workspace.context, kind):
            new = new._replace(fields={**new.fields, "origin": origin})
        # The journals are searched once: after that, the highest id is one of ours.
        latest = self._latest_ids.get(kind.name)
        entry_id = next_id(kind, workspace.today, [latest]) if latest else free_id(workspace, kind)
        lines = compose(entry_id, new, workspace.vocabulary)
        path = journal_of(workspace, kind)
        (entry,), _ = read_journal("\n".join(lines), path, "", workspace.vocabulary)
        gist = gist_of(entry, kind)
        twin = next(
            (other for other, said in self.known if self._is_twin(entry, gist, other, said)), None
        )
        if twin and not self._adds_something(entry, gist, twin):
            self._touch(twin)
            self.subjects.append(twin)
            messages.append(
                f"Warning: already known as {twin.name}, so nothing was added: {_summary(twin)}"
            )
            return
        self._append(path, lines)
        self._latest_ids[kind.name] = entry_id
        self.known.append((entry, gist))
        self.subjects.append(entry)
        self.changes.events.append(Event(entry_id, self._action, _summary(entry)))
        messages.append(f"Added {entry_id} to {path}")
        if twin:
            messages.append(f"Warning: already known as {twin.name}; this entry adds to it.")
        if any(MASK in line for line in lines):
            messages.append(f"A secret in {entry_id} was replaced by {MASK}.")
        if missing := [name for name in kind.needs if name not in entry.fields]:
            messages.append(f"{entry_id} is incomplete until it has: {', '.join(missing)}.")
        self._warn_of_conflicts(entry, gist)

    def _checked_kind(self, new: NewEntry) -> Kind:
        workspace = self.workspace
        if new.kind not in workspace.kinds:
            raise Refusal(
                f"There is no kind {new.kind!r}", f"Use one of: {', '.join(workspace.kinds)}."
            )
        kind = workspace.kinds[new.kind]
        if not (new.text.strip() or new.fields.get(kind.main, "").strip()):
            raise Refusal(
                f"The {kind.name} has no text", f"Try: promote-memory add {kind.name} 'TEXT'"
            )
        if len(new.text) + sum(map(len, new.fields.values())) > MAX_CHARACTERS:
            raise Refusal(f"The entry is over {MAX_CHARACTERS:,} characters", "Keep what matters.")
        if kind.name == facts.KIND and not facts.fact_in(new.text):
            hint = f"Write NAME RELATION NAME, with one of: {', '.join(facts.RELATIONS)}."
            raise Refusal("That fact has no known relation; nothing was added", hint)
        peers = {
            k.name for k in workspace.kinds.values() if k is kind or (k.promote and kind.promote)
        }
        known = {
            name.lower() for e, _ in self.known if e.kind in peers for name in (e.id, e.handle)
        }
        known.update(lesson.id.lower() for lesson in workspace.lessons if kind.promote)
        for name in new.fields.get("supersedes", "").replace(",", " ").split():
            if name.lower() not in known:
                raise Refusal(
                    f"There is no {kind.name} {name} to supersede", "`search WORDS` finds its id."
                )
        return kind

    def _is_twin(self, entry: Entry, gist: Gist, other: Entry, said: Gist) -> bool:
        kind = self.workspace.kinds[entry.kind]
        if kind.one_per_branch or "supersedes" in entry.fields:
            return False
        if kind.promote:
            is_open = other.status not in ("rejected", "retired")
            return (
                is_open and bool(self.workspace.kinds[other.kind].promote) and is_repeat(gist, said)
            )
        is_open = self.states.get(other.handle, "open") in ("open", "stale")
        is_same = gist.fix_key == said.fix_key or says_the_same(_summary(entry), _summary(other))
        if kind.name == facts.KIND:
            is_same = entry.title.lower() == other.title.lower()
        return other.kind == entry.kind and is_open and is_same

    def _adds_something(self, entry: Entry, gist: Gist, twin: Entry) -> bool:
        """A new field, word, sign or order does, as does an error that recurs on another day."""
        is_fuller = bool(entry.fields.keys() - twin.fields.keys() - _WHO)
        said = [entry.title, *(text for name, text in entry.fields.items() if name not in _WHO)]
        is_fuller = is_fuller or not all(_is_said_in(text, twin.text()) for text in said)
        return is_fuller or (gist.is_error and twin.date != self.workspace.today)

    def _touch(self, entry: Entry) -> None:
        """Restating a task shows that it is still alive."""
        if self.states.get(entry.handle) == "stale":
            self.states[entry.handle] = "open"
            self.changes.events.append(Event(entry.name, "restated", "it is still open"))
            kind = self.workspace.kinds[entry.kind]
            line = f"{self.workspace.vocabulary.label('updated', kind)}: {self.workspace.today}"
            self.changes.add_line(entry, line)

    def _append(self, path: str, lines: list[str]) -> None:
        document = self.workspace.files.document(path)
        if document and document.fault:
            raise Refusal(f"{path} cannot take an entry: {document.fault}", "Save it as UTF-8.")
        text = self.workspace.files.text(path)
        eol, so_far = line_ending(text), text[-4:] + self.appended.get(path, "")
        gap = "" if not so_far or so_far.endswith(eol * 2) else eol * (2 - so_far.endswith(eol))
        addition = gap + eol.join(lines) + eol
        self.appended[path] = self.appended.get(path, "") + addition
        self.changes.splice(path, [Splice(len(text), "", addition)])

    def _warn_of_conflicts(self, entry: Entry, gist: Gist) -> None:
        if "supersedes" in entry.fields:
            return
        claims = [(rule.where, rule.claim, rule.text) for rule in self.rules]
        claims += [
            (other.name, said.evidence.get("fix", ""), _summary(other))
            for other, said in self.known[:-1]
            if self.states.get(other.handle, other.status) in ("new", "open")
            and not self.workspace.kinds[other.kind].stale_days
        ]
        for where, claim, text in claims:
            if contradicts(gist.evidence.get("fix", ""), claim):
                self.changes.messages.append(
                    f'Warning: {entry.id} conflicts with {where}: "{text}"'
                )


def _origin(context: Context, kind: Kind) -> str:
    """A stamped entry never goes global unasked. A handoff always says which agent wrote it."""
    if context.origin or context.caller == "client":
        return context.origin or "a client"
    return HOST_NAME if context.caller == "agent" and kind.one_per_branch else ""


def _is_said_in(text: str, known: str) -> bool:
    """Order and signs count: "A over B" is not "B over A", nor "> 5" "< 5"."""
    about, known_words = words.terms(text), iter(words.sequence(known))
    in_order = all(word in known_words for word in words.sequence(text) if word in about)
    return in_order and set(re.findall(_SIGNS, text)) <= set(re.findall(_SIGNS, known))


def _summary(entry: Entry) -> str:
    said = (text for name, text in entry.fields.items() if name not in (*_WHO, "branch", "commit"))
    return " ".join((entry.title or " ".join([*said, entry.prose])).split())[:200]
