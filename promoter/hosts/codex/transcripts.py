"""What the person typed, and the shell commands, streamed from Codex's transcripts."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import BinaryIO
from urllib.parse import unquote

from promoter.hosts.claude_code.json_lines import Record, part_of, record_at, records, text_of
from promoter.hosts.claude_code.record_parts import objects_in
from promoter.hosts.claude_code.transcript_files import Transcript
from promoter.hosts.claude_code.transcripts import Reader
from promoter.hosts.codex.transcript_files import session_in
from promoter.hosts.conversation import Message, ToolCall

_EDITORS_BLOCK = re.compile(r"(?ms)\A(?=#).*^## My request(?: for Codex)?:")
_MINUTE = len("2026-01-01T10:00")


class CodexReader(Reader):
    """A command and its result share a record, so reading on never has to look back."""

    def _read(self, file: BinaryIO) -> Iterator[Message | ToolCall]:
        source = session_in(self.transcript.path).get("source")
        # A script writes the prompt of `codex exec`, and a model that of a subagent.
        is_typed = source not in ("exec", "mcp") and not isinstance(source, dict)
        for record, place, reached in self._records(file):
            if is_typed and not self._is_also_an_item(record):
                yield from _messages(self.transcript, record, place.offset, place.line)
            yield from _commands(self.transcript, record)
            self.position = reached

    def _is_also_an_item(self, record: Record) -> bool:
        """Some versions record a message in both forms."""
        text = _event_text(record)
        return bool(text) and (text, text_of(record, "timestamp")[:_MINUTE]) in self._items

    @functools.cached_property
    def _items(self) -> set[tuple[str, str]]:
        found = records(self.transcript.path, (b'"UserMessage"',))
        return {(_item_text(one), text_of(one, "timestamp")[:_MINUTE]) for one in found}


def messages_at(transcript: Transcript, offset: int) -> list[Message]:
    return list(_messages(transcript, record_at(transcript.path, offset), offset, 0))


def _completed(record: Record, kind: str) -> Record:
    payload = part_of(record, "payload")
    item = part_of(payload, "item")
    return item if payload.get("type") == "item_completed" and item.get("type") == kind else {}


def _item_text(record: Record) -> str:
    blocks = objects_in(_completed(record, "UserMessage").get("content"))
    return "\n".join(filter(None, (text_of(block, "text").strip() for block in blocks)))


def _event_text(record: Record) -> str:
    payload = part_of(record, "payload")
    is_typed = payload.get("type") == "user_message" and payload.get("kind") in (None, "plain")
    return text_of(payload, "message").strip() if is_typed else ""


def _messages(transcript: Transcript, record: Record, offset: int, line: int) -> Iterator[Message]:
    whole = _item_text(record) or _event_text(record)
    if text := _EDITORS_BLOCK.sub("", whole).strip():
        at, recorded = text_of(record, "timestamp"), whole if whole != text else ""
        message = Message(transcript.conversation, transcript.path, line, offset, at, text, "typed")
        yield message._replace(recorded=recorded)


def _commands(transcript: Transcript, record: Record) -> Iterator[ToolCall]:
    """In the shape of Claude Code's, so that a failure has one signature in both agents."""
    item = _completed(record, "CommandExecution")
    words, code = item.get("command"), item.get("exit_code")
    if isinstance(words, list) and words and isinstance(code, int):
        output = text_of(item, "aggregated_output")
        yield ToolCall(
            conversation=transcript.conversation,
            id=text_of(item, "id"),
            tool="Bash",
            input={"command": text_of({"script": words[-1]}, "script")},
            at=text_of(record, "timestamp"),
            directory=unquote(text_of(item, "cwd").removeprefix("file://")),
            branch="",
            output=f"Exit code {code}\n{output}" if code else output,
            has_failed=code != 0,
            was_rejected=False,
        )
