"""What a project already says, against which a new entry is checked for twins and conflicts."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from functools import cached_property

from promoter.journal.entry import Entry
from promoter.rules import facts
from promoter.rules.conflicts import contradicts, topics
from promoter.rules.gist import Gist
from promoter.rules.repeats import SAME_RULE, is_repeat, repeat_keys, says_the_same
from promoter.text import words
from promoter.text.postings import Postings
from promoter.workspace.open_work import work_states
from promoter.workspace.rules_in_force import rules_that_may_load
from promoter.workspace.workspace import Workspace

WHO = ("source", "origin")
_WHERE_AND_WHEN = ("branch", "commit", "updated")


class KnownEntries:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self.states = workspace, work_states(workspace)
        members = (member for path in workspace.journals for member in workspace.members_of(path))
        self.entries = [(member.entry, member.gist) for member in members]

    def add(self, entry: Entry, gist: Gist) -> None:
        self._similar_entries.add(self._keys(entry, gist), (entry, gist))
        self._add_claim(self._claims, entry, gist)
        self.entries.append((entry, gist))

    def twin_of(self, entry: Entry, gist: Gist) -> Entry | None:
        kind = self._workspace.kinds[entry.kind]
        if kind.one_per_branch or "supersedes" in entry.fields:
            return None
        keys = self._keys(entry, gist)
        least = 1 if kind.promote else max(SAME_RULE * len(keys) - 0.01, 1)
        likes = self._similar_entries.sharing(keys, least)
        return next((one for one, said in likes if self._is_twin(entry, gist, one, said)), None)

    def conflicts_with(self, gist: Gist) -> list[tuple[str, str]]:
        """The name and the text of each rule or open entry that it contradicts."""
        ours = gist.evidence.get("fix", "")
        rivals = self._claims.sharing(topics(ours))
        return [(name, text) for name, claim, text in rivals if contradicts(ours, claim)]

    @cached_property
    def _similar_entries(self) -> Postings[tuple[Entry, Gist]]:
        likes: Postings[tuple[Entry, Gist]] = Postings()
        for entry, gist in self.entries:
            likes.add(self._keys(entry, gist), (entry, gist))
        return likes

    @cached_property
    def _claims(self) -> Postings[tuple[str, str, str]]:
        claims: Postings[tuple[str, str, str]] = Postings()
        for rule in rules_that_may_load(self._workspace.lines):
            claims.add(topics(rule.claim), (rule.where, rule.claim, rule.text))
        for entry, gist in self.entries:
            self._add_claim(claims, entry, gist)
        return claims

    def _add_claim(self, claims: Postings[tuple[str, str, str]], entry: Entry, gist: Gist) -> None:
        is_open = self.states.get(entry.handle, entry.status) in ("new", "open")
        if is_open and not self._workspace.kinds[entry.kind].stale_days:
            claim = gist.evidence.get("fix", "")
            claims.add(topics(claim), (entry.name, claim, summary_of(entry)))

    def _keys(self, entry: Entry, gist: Gist) -> Collection[Hashable]:
        if self._workspace.kinds[entry.kind].promote:
            return repeat_keys(gist)
        return words.terms(summary_of(entry)) or [gist.fix_key]

    def _is_twin(self, entry: Entry, gist: Gist, other: Entry, said: Gist) -> bool:
        if self._workspace.kinds[entry.kind].promote:
            return other.status not in ("rejected", "retired") and is_repeat(gist, said)
        if other.kind != entry.kind or self.states.get(other.handle, "open") not in (
            "open",
            "stale",
        ):
            return False
        if entry.kind == facts.KIND:
            return entry.title.lower() == other.title.lower()
        return gist.fix_key == said.fix_key or says_the_same(summary_of(entry), summary_of(other))


def summary_of(entry: Entry) -> str:
    said = (text for name, text in entry.fields.items() if name not in (*WHO, *_WHERE_AND_WHEN))
    return " ".join((entry.title or " ".join([*said, entry.prose])).split())[:200]
