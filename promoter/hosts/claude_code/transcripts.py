"""What the person typed, and the tool calls, streamed from the host's transcripts."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from promoter.hosts.claude_code import json_lines, record_parts
from promoter.hosts.claude_code.dialogue import Dialogue, Place
from promoter.hosts.claude_code.json_lines import records, text_of
from promoter.hosts.claude_code.lineage import Lineage
from promoter.hosts.claude_code.names import HISTORY_FILE
from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.prompt_history import prompts_in
from promoter.hosts.claude_code.transcript_files import (
    Transcript,
    find_transcripts,
    membership,
    starting_directory,
    transcripts_in,
)
from promoter.hosts.conversation import Message, ToolCall

__all__ = [
    "Position",
    "Reader",
    "Transcript",
    "before_at",
    "call_at",
    "find_transcripts",
    "history_messages",
    "messages_at",
    "records",
    "starting_directory",
    "transcripts_in",
]

LOOK_BACK_BYTES = 2 * 2**20


class Position(NamedTuple):
    """How many bytes, and how many lines, have been read."""

    offset: int = 0
    line: int = 0


_BEGINNING = Position()


class Reader:
    """Reading on from the `position` at which a reader ended repeats nothing, and loses nothing.

    It looks back from there for the calls and the queued text that were still waiting. A file
    that has shrunk is read from its beginning. `skipped` counts broken and unknown records.
    A reader that `waits` holds queued text back until the host has shown what became of it.
    """

    def __init__(
        self, transcript: Transcript, start: Position = _BEGINNING, waits: bool = False
    ) -> None:
        self.transcript, self.position, self.skipped = transcript, start, 0
        self.lineage, self._waits = Lineage(), waits

    def __iter__(self) -> Iterator[Message | ToolCall]:
        try:
            with open(self.transcript.path, "rb") as file:
                size = os.fstat(file.fileno()).st_size
                if size < self.position.offset:
                    self.position = _BEGINNING
                if size > self.position.offset:
                    yield from self._read(file)
        except FileNotFoundError:
            return

    def _read(self, file: BinaryIO) -> Iterator[Message | ToolCall]:
        start = reached = self.position
        known_from = max(0, start.offset - LOOK_BACK_BYTES)
        dialogue = self._replayed(known_from, start, start.offset)
        for record, place, reached in self._records(file):
            items = dialogue.read(record, place) if record else []
            if known_from and dialogue.misses_a_call:
                known_from, dialogue = 0, self._replayed(0, start, place.offset)
                items = dialogue.read(record, place)
            self.skipped += items is None
            yield from items or ()
            if not dialogue.holds_messages:
                self.position = reached
        if not self._waits:
            yield from dialogue.finish()
        self.position = reached

    def _records(self, file: BinaryIO) -> Iterator[tuple[json_lines.Record, Place, Position]]:
        offset, number = self.position
        file.seek(max(0, offset - 1))
        if offset and file.read(1) != b"\n":
            number -= 1  # The last record was whole, and only its line break was still to come.
        for line in json_lines.lines(file, offset):
            number += 1
            self.skipped += line.record is None
            place = Place(line.offset, number, line.end - line.offset)
            yield line.record or {}, place, Position(line.end, number)

    def _replayed(self, first: int, resumed: Position, last: int) -> Dialogue:
        """The dialogue as it stood at byte `last`, given that a reader ended at `resumed`."""
        dialogue = Dialogue(self.transcript)
        if not last:
            dialogue.lineage = self.lineage
            return dialogue
        with open(self.transcript.path, "rb") as file:
            number = 0
            if first:
                file.seek(first)
                number = resumed.line - 1 - file.read(resumed.offset - first - 1).count(b"\n")
            for line in json_lines.lines(file, first):
                if line.offset >= last:
                    break
                number += 1
                dialogue.read(line.record or {}, Place(line.offset, number, line.end - line.offset))
                if line.offset < resumed.offset <= line.end and not self._waits:
                    dialogue.finish()
        dialogue.misses_a_call, dialogue.lineage = False, self.lineage
        return dialogue


class _HistoryReader(Reader):
    def __init__(self, project: Project, start: Position) -> None:
        super().__init__(Transcript(os.path.join(project.config, HISTORY_FILE), ""), start)
        self._belongs = membership(project)

    def _read(self, file: BinaryIO) -> Iterator[Message | ToolCall]:
        for record, place, reached in self._records(file):
            if record and not isinstance(record.get("display"), str):
                self.skipped += 1
            elif self._belongs(text_of(record, "project")):
                yield from prompts_in(record, self.transcript.path, place.offset, place.line)
            self.position = reached


def history_messages(project: Project, start: Position = _BEGINNING) -> Reader:
    """The project's prompts, whether or not their conversations still have a transcript."""
    return _HistoryReader(project, start)


def messages_at(transcript: Transcript, offset: int) -> list[Message]:
    """One record cannot tell its `line`, its `call`, or that it followed a bare rejection."""
    record = json_lines.record_at(transcript.path, offset)
    if os.path.basename(transcript.path) == HISTORY_FILE:
        return prompts_in(record, transcript.path, offset, 0)
    # Whether a person was there was settled when the records before it were read.
    record.pop("entrypoint", None)
    dialogue = Dialogue(transcript)
    items = [*(dialogue.read(record, Place(offset, 0)) or ()), *dialogue.finish()]
    return [item for item in items if isinstance(item, Message)]


def call_at(transcript: Transcript, offset: int) -> str:
    """A record can hold several calls, so a call's offset is its record's plus its index there."""
    record, index = _record_around(transcript, offset)
    calls = record_parts.calls_in(record)
    return record_parts.in_one_line(calls[index]) if index < len(calls) else ""


def before_at(transcript: Transcript, offset: int) -> str:
    """Claude's whole text, or its call in one line, from a message's `before_offset`."""
    record, index = _record_around(transcript, offset)
    for block in record_parts.blocks_in(record)[index : index + 1]:
        is_call = record_parts.is_call(block)
        return record_parts.in_one_line(block) if is_call else text_of(block, "text")
    return ""


def _record_around(transcript: Transcript, offset: int) -> tuple[json_lines.Record, int]:
    """The record, and how far into it the offset lies."""
    if offset < 0:
        return {}, 0
    try:
        with open(transcript.path, "rb") as file:
            before = file.read(offset - file.seek(max(0, offset - 2**16)))
    except FileNotFoundError:
        return {}, 0
    index = len(before.rpartition(b"\n")[2])
    return json_lines.record_at(transcript.path, offset - index), index
