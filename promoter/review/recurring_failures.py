"""The failures that recur in past conversations, and the command that worked next."""

from __future__ import annotations

import re
import time
from collections import Counter
from contextlib import closing
from typing import NamedTuple

from promoter.hosts.claude_code import transcripts
from promoter.hosts.claude_code.project import Project
from promoter.rules.signature import programs_in, signature
from promoter.store import identity, muted
from promoter.store.failures import Failures
from promoter.text.inert import printable
from promoter.text.secrets import masked

MAX_SIGNATURES = 20_000
# How many later commands may hold the fix.
WINDOW = 6
_QUERY = (
    r"^(?:git (?:status|diff|log|show|branch$|remote -v)|\S+ (?:list|show|ls|freeze|info|view)\b"
    r"|env\b|type )| --?(?:version|help|V)\b"
)
_LOOKING = frozenset("ls cat head tail grep rg find which pwd wc sed stat file tree shell".split())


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
    def __init__(self, command: str) -> None:
        self.command = command
        self.conversations: dict[str, tuple[str, str]] = {}
        self.fixes: Counter[str] = Counter()


def scan(
    project: Project,
    seconds: float = float("inf"),
    keeps_counts: bool = True,
) -> Scan:
    """Newest first. `seconds` stops it early, after a whole transcript."""
    found = transcripts.find_transcripts(project)
    deadline, read = time.monotonic() + seconds, 0
    seen: dict[str, _Seen] = {}
    counted: set[int] = set()
    for read, transcript in enumerate(found, 1):
        _read(transcript, seen, counted, project.context.clock.now())
        project.context.progress(read, len(found))
        if time.monotonic() > deadline:
            break
    if keeps_counts and seen:
        project_id = identity.id_for_writing(project.context, project.root)
        with closing(Failures(project.context, writing=True)) as failures:
            for name, one in seen.items():
                for conversation, times in one.conversations.items():
                    for at in set(times):
                        failures.see(project_id, name, conversation, at)
            failures.commit()
    silenced = muted.signatures(project.context, identity.id_of(project.context, project.root))
    recurring = [
        Recurring(
            name,
            len(one.conversations),
            one.command,
            max(one.fixes, key=one.fixes.__getitem__, default=""),
        )
        for name, one in seen.items()
        if len(one.conversations) > 1 and name not in silenced
    ]
    recurring.sort(key=lambda one: (-one.conversations, one.signature))
    return Scan(read, recurring, silenced)


def _read(
    transcript: transcripts.Transcript, seen: dict[str, _Seen], counted: set[int], now: str
) -> None:
    unsolved: list[tuple[_Seen, int]] = []
    for position, command in enumerate(transcripts.commands(transcript.path)):
        unsolved = [(one, at) for one, at in unsolved if position - at <= WINDOW]
        if not command.error:
            if unsolved and not _only_looks(command.text):
                for one, _ in unsolved:
                    if len(one.fixes) < 20:
                        one.fixes[_short(command.text)] += 1
                unsolved = []
            continue
        name = signature(command.text, command.error)
        # A resumed conversation starts with a copy of the earlier one.
        call = hash((command.call_id, command.at, name))
        if not name or call in counted or (name not in seen and len(seen) >= MAX_SIGNATURES):
            continue
        counted.add(call)
        one = seen.get(name) or seen.setdefault(name, _Seen(_short(command.text)))
        at = command.at or now
        first, last = one.conversations.get(transcript.conversation, (at, at))
        one.conversations[transcript.conversation] = (min(first, at), max(last, at))
        unsolved = [pair for pair in unsolved if pair[0] is not one] + [(one, position)]


def _only_looks(command: str) -> bool:
    is_query = re.search(_QUERY, command) and "&&" not in command
    return bool(is_query) or (_LOOKING.issuperset(programs_in(command)) and " -i" not in command)


def _short(command: str) -> str:
    text = " ".join(masked(printable(command)).split())
    return text if len(text) <= 240 else text[:240].rpartition(" ")[0] + " …"
