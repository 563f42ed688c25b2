"""The failures that recur in past conversations, and the command that worked next."""

from __future__ import annotations

from collections import Counter, defaultdict
from contextlib import closing
from typing import NamedTuple

from promoter.conversations.conversation_index import ConversationIndex
from promoter.conversations.failed_commands import Failure
from promoter.hosts.claude_code.project import Project
from promoter.store import identity, muted
from promoter.store.failures import MAX_SIGHTINGS, Failures


class Recurring(NamedTuple):
    signature: str
    conversations: int
    failed: str
    worked_next: str


class Scan(NamedTuple):
    read: int
    recurring: list[Recurring]
    muted: list[str]


class _Seen:
    def __init__(self) -> None:
        self.command = ""
        self.conversations: dict[str, tuple[str, str]] = {}
        self.fixes: Counter[str] = Counter()

    def add(self, failure: Failure, conversation: str) -> None:
        self.command = failure.command
        first, last = self.conversations.get(conversation, (failure.at, failure.at))
        self.conversations[conversation] = (min(first, failure.at), max(last, failure.at))
        if failure.worked_next:
            self.fixes[failure.worked_next] += 1


def scan(project: Project, seconds: float = float("inf"), keeps_counts: bool = True) -> Scan:
    """Newest first. `seconds` stops it early, after a whole transcript."""
    return failures_in(ConversationIndex(project, seconds), keeps_counts)


def failures_in(index: ConversationIndex, keeps_counts: bool = True) -> Scan:
    project, seen = index.project, _by_signature(index)
    if keeps_counts and seen:
        _keep_counts(project, seen)
    silenced = muted.signatures(project.context, identity.id_of(project.context, project.root))
    recurring = [
        Recurring(
            name,
            len(one.conversations),
            one.command,
            max(reversed(one.fixes), key=one.fixes.__getitem__, default=""),
        )
        for name, one in seen.items()
        if len(one.conversations) > 1 and name not in silenced
    ]
    recurring.sort(key=lambda one: (-one.conversations, one.signature))
    return Scan(len(index.files) - len(index.unindexed), recurring, silenced)


def _by_signature(index: ConversationIndex) -> dict[str, _Seen]:
    seen: dict[str, _Seen] = defaultdict(_Seen)
    counted: set[tuple[str, str]] = set()
    for file in index.files.values():
        for failure in map(Failure._make, file.failures):
            # A resumed conversation starts with a copy of the earlier one.
            if (failure.call, failure.signature) not in counted:
                counted.add((failure.call, failure.signature))
                seen[failure.signature].add(failure, file.conversation)
    return seen


def _keep_counts(project: Project, seen: dict[str, _Seen]) -> None:
    project_id = identity.id_for_writing(project.context, project.root)
    sightings = [
        (name, conversation, first, last)
        for name, one in seen.items()
        for conversation, (first, last) in one.conversations.items()
    ]
    newest = sorted(sightings, key=lambda sighting: sighting[3])[-MAX_SIGHTINGS:]
    with closing(Failures(project.context, writing=True)) as failures:
        for name, conversation, *times in sorted(set(newest) - set(failures.sightings(project_id))):
            for at in set(times):
                failures.see(project_id, name, conversation, at)
        failures.commit()
