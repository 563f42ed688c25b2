"""What one pass over a project's conversations found, kept so that the next reads only what is new.

It holds positions, hashes and masked failures, never the words of a message, and may be deleted.
"""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

from promoter import disk
from promoter.conversations.message_places import (
    Place,
    place_of,
    without_copies,
    without_resent,
)
from promoter.hosts.claude_code import transcript_files
from promoter.hosts.claude_code.lineage import Prompt, rewound_spans
from promoter.hosts.claude_code.names import HISTORY_FILE
from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.transcript_files import Transcript
from promoter.hosts.codex import transcript_files as codex
from promoter.hosts.conversation import Message
from promoter.store import cache
from promoter.store.settings import project_settings

_CHECKED_BYTES = 1024
_REWOUND = ""


class IndexedFile(NamedTuple):
    """In built-in types, for the cache: `places` are `Place`s, and so on."""

    conversation: str
    stamp: tuple[int, ...] = ()
    checksum: int = 0
    position: tuple[int, int] | None = None
    skipped: int = 0
    commands: int = 0
    places: tuple[Any, ...] = ()
    failures: tuple[Any, ...] = ()
    prompts: tuple[Any, ...] = ()
    echoes: tuple[str, ...] = ()

    def not_rewound(self) -> list[Place]:
        """The messages that no rewind took back."""
        spans = rewound_spans(map(Prompt._make, self.prompts))
        places = map(Place._make, self.places)
        return [place for place in places if not any(place.offset in span for span in spans)]


class ConversationIndex:
    """Reads what is new, newest first. `seconds` stops it early, after a whole transcript.

    `files` are in the order in which they were first seen, so an original comes before its copy.
    """

    def __init__(
        self,
        project: Project,
        seconds: float = float("inf"),
        transcripts: Sequence[Transcript] | None = None,
    ) -> None:
        """A caller that has found Claude Code's `transcripts` already may give them."""
        self.project = project
        settings = project_settings(project.context, project.root)
        self._learns = settings["learn_from_conversations"]
        self._name = f"conversations {project.root}"
        self._kept = cache.load(project.context, self._name, self._learns) or {}
        known = {path: IndexedFile(*row) for path, row in self._kept.get("files", {}).items()}
        found = (
            transcript_files.find_transcripts(project) if transcripts is None else [*transcripts]
        )
        reads_codex = self._learns and settings["learn_from_codex"]
        if reads_codex:
            found += codex.find_transcripts(project)
        for path in known.keys() - {transcript.path for transcript in found}:
            transcript = Transcript(path, known[path].conversation)
            if (reads_codex or not codex.wrote(transcript)) and _outlived_its_folder(transcript):
                found.append(transcript)
        found.sort(key=lambda transcript: disk.stamp(transcript.path), reverse=True)
        self.files: dict[str, IndexedFile] = {}
        self.unindexed: set[str] = set()
        self._catch_up(found, known, time.monotonic() + seconds)
        self._former_ids: dict[tuple[str, str], str] = dict(self._kept.get("former_ids", {}))
        for path in known.keys() - self.files.keys():
            for place in map(Place._make, known[path].places):
                self._former_ids[place.conversation, place.wording] = _REWOUND
            for place in known[path].not_rewound():
                self._former_ids[place.conversation, place.wording] = place.id
        self._history = IndexedFile(*self._kept.get("history", ("",)))
        if self._learns:
            history = Transcript(os.path.join(project.config, HISTORY_FILE), "")
            self._history = self._updated(history, self._history)
        self._with_transcript = {transcript.conversation for transcript in found}
        self._save()

    @property
    def skipped(self) -> int:
        return sum(file.skipped for file in (*self.files.values(), self._history))

    def places(self) -> dict[str, Place]:
        """Each message once, by id. The prompt history stands in for a deleted transcript."""
        history = [*map(Place._make, self._history.places)]
        not_rewound = (place for file in self.files.values() for place in file.not_rewound())
        echoes = {uuid for file in self.files.values() for uuid in file.echoes}
        places = {place.id: place for place in without_copies(not_rewound, echoes, history)}
        known = {(name, one.wording) for one in places.values() for name in (one.conversation, "")}
        for place in history:
            # Older hosts do not say in which conversation a prompt was typed.
            said = place.conversation, place.wording
            if said not in known and place.conversation not in self._with_transcript:
                # The two files stamp a message at slightly different moments.
                former = self._former_ids.get(said, place.id)
                if former != _REWOUND:
                    places.setdefault(former, place._replace(id=former))
        return {place.id: place for place in without_resent(places.values())}

    def _catch_up(
        self, found: Sequence[Transcript], known: dict[str, IndexedFile], deadline: float
    ) -> None:
        current, is_late = {}, False
        for done, transcript in enumerate(found, 1):
            was = known.get(transcript.path)
            if not is_late:
                current[transcript.path] = self._updated(transcript, was)
                is_late = current[transcript.path] is not was and time.monotonic() > deadline
            elif was and was.stamp == disk.stamp(transcript.path):
                current[transcript.path] = was
            else:
                current[transcript.path] = was or IndexedFile(transcript.conversation)
                self.unindexed.add(transcript.path)
            self.project.context.progress(done, len(found))
        self.files = {p: current[p] for p in (*known, *reversed(current)) if p in current}

    def _updated(self, transcript: Transcript, was: IndexedFile | None) -> IndexedFile:
        stamp = disk.stamp(transcript.path)
        if was and was.stamp == stamp:
            return was
        try:
            if not (
                was and was.position and was.checksum == _checksum(transcript, was.position[0])
            ):
                was = IndexedFile(transcript.conversation)
            return self._read_new_records(transcript, was)._replace(stamp=stamp)
        except FileNotFoundError:
            return IndexedFile(transcript.conversation)

    def _read_new_records(self, transcript: Transcript, was: IndexedFile) -> IndexedFile:
        from promoter.conversations.failed_commands import FailedCommands
        from promoter.hosts.claude_code.transcripts import Position, Reader, history_messages
        from promoter.hosts.codex.transcripts import CodexReader

        start = Position(*was.position) if was.position else Position()
        host_reader = CodexReader if codex.wrote(transcript) else Reader
        reader = (
            host_reader(transcript, start)
            if transcript.conversation
            else history_messages(self.project, start)
        )
        failed = FailedCommands(was.failures, was.commands, self.project.context.clock.now())
        places = list(was.places)
        for item in reader:
            if not isinstance(item, Message):
                failed.see(item)
            elif self._learns:
                places.append(tuple(place_of(item)))
        return was._replace(
            checksum=_checksum(transcript, reader.position.offset),
            position=(reader.position.offset, reader.position.line),
            skipped=was.skipped + reader.skipped,
            commands=failed.commands,
            places=tuple(places),
            failures=tuple(map(tuple, failed.failures)),
            prompts=(*was.prompts, *map(tuple, reader.lineage.prompts)),
            echoes=(*was.echoes, *reader.lineage.echoes),
        )

    def _save(self) -> None:
        value = {
            "files": {path: tuple(file) for path, file in self.files.items()},
            "history": tuple(self._history),
            "former_ids": self._former_ids,
        }
        if value != self._kept and (self.files or self._kept or self._history.stamp):
            cache.save(self.project.context, self._name, self._learns, value)


def _outlived_its_folder(transcript: Transcript) -> bool:
    """As when a worktree is removed, after which git no longer says whose it was."""
    host = codex if codex.wrote(transcript) else transcript_files
    directory = os.access(transcript.path, os.R_OK) and host.starting_directory(transcript.path)
    return bool(directory) and not os.path.exists(directory)


def _checksum(transcript: Transcript, end: int) -> int:
    """Of both ends of the part that was read, which stay the same while a file only grows."""
    length = min(end, _CHECKED_BYTES)
    with open(transcript.path, "rb") as file:
        first = file.read(length)
        file.seek(end - length)
        return zlib.crc32(first + file.read(length))
