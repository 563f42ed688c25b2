"""A conversation's tool calls and how they ended, its subagents' too. A hook imports this.

It parses only the lines that it needs, which `transcripts.Reader` cannot afford to do.
"""

from __future__ import annotations

import os

from promoter import disk, quick_json
from promoter.hosts.action import COMPACTED, DENIED, FAILED, RAN, REJECTED
from promoter.hosts.claude_code import refusals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

    Record = dict[str, Any]
    # When, the call's id, what was noted of it, and its outcome.
    Ending = tuple[str, str, Any, str]

_LONGEST_RECORD = 64 * 2**20
_BUFFER = 2**18


class LoggedCall:
    def __init__(self, block: Record, record: Record) -> None:
        self.id, self.tool = _text(block, "id"), _text(block, "name")
        self.input, self.at = _part(block, "input"), _text(record, "timestamp")
        self.directory, self.branch = _text(record, "cwd"), _text(record, "gitBranch")


class CallLog:
    """Given another's `offsets` and `unanswered`, a log reads on where that one ended."""

    def __init__(self, offsets: dict[str, int], unanswered: dict[str, Any]) -> None:
        self.offsets, self.unanswered = offsets, unanswered

    def read(
        self,
        files: Sequence[str],
        note: Callable[[LoggedCall], Any],
        end: Callable[[Any, str], Any] = lambda noted, outcome: noted,
    ) -> list[Ending]:
        """Oldest first, the calls of which `note` gave anything, and the compactions.

        `end` is given each note with its outcome as soon as that is read, and may change it.
        """
        endings: list[Ending] = []
        ended: set[str] = set()
        for path in files:
            latest = ""
            for record, block in self._blocks(path):
                # A file's own order holds, even where the clock went back.
                latest = max(latest, _text(record, "timestamp"))
                name = _text(block, "id") or _text(block, "tool_use_id")
                if not block:
                    endings += [(latest, "", None, COMPACTED)] * (path == files[0])
                elif name in self.unanswered and "tool_use_id" in block:
                    ended.add(name)
                    outcome = _outcome(block)
                    endings.append((latest, name, end(self.unanswered.pop(name), outcome), outcome))
                elif "input" in block and name not in ended and name not in self.unanswered:
                    noted = note(LoggedCall(block, record))
                    self.unanswered.update({name: noted} if noted else {})
        return sorted(endings, key=lambda ending: ending[0])

    def _blocks(self, path: str) -> Iterator[tuple[Record, Record]]:
        """An empty block stands for a compaction."""
        for line in self._new_lines(path):
            if not self._matters(line):
                continue
            try:
                record = quick_json.loads(line.decode(errors="replace"))
            except (ValueError, RecursionError):
                continue
            sort = _text(record, "type")
            if sort == "system" and record.get("subtype") == "compact_boundary":
                yield record, {}
            # Other records repeat the messages. An older host wraps a subagent's in `progress`.
            elif sort in ("user", "assistant", "progress", ""):
                turn = _part(_part(record, "data"), "message") if sort == "progress" else record
                content = _part(turn, "message").get("content")
                blocks = content if isinstance(content, list) else ()
                yield from ((record, one) for one in blocks if one and isinstance(one, dict))

    def _matters(self, line: bytes) -> bool:
        at = line.find(b'"tool_use')
        if at < 0:
            return len(line) < _BUFFER and b'"compact_boundary"' in line
        while at >= 0:
            if line.startswith(b'"tool_use"', at):
                return True
            if line.startswith(b'"tool_use_id"', at):
                name = line[at + 13 : at + 300].split(b'"', 2)[1:2]
                if name and name[0].decode(errors="replace") in self.unanswered:
                    return True
            at = line.find(b'"tool_use', at + 9)
        return False

    def _new_lines(self, path: str) -> Iterator[bytes]:
        """A last line with no ending may be half written, so it is read again next time."""
        offset = self.offsets.get(path, 0)
        try:
            size = os.stat(path).st_size
            if size == offset:
                return
            with open(path, "rb", _BUFFER) as file:
                offset = file.seek(offset if offset < size else 0)
                while line := file.readline(_LONGEST_RECORD):
                    yield line
                    offset += len(line) * (line.endswith(b"\n") or len(line) == _LONGEST_RECORD)
        except FileNotFoundError:  # It is not written yet, or the host has cleaned it up.
            return
        self.offsets[path] = offset


def files_of(transcript: str) -> list[str]:
    """The conversation's own file, and then those of its subagents."""
    subagents = os.path.join(transcript.removesuffix(".jsonl"), "subagents")
    workflows = os.path.join(subagents, "workflows")
    folders = [subagents, *(os.path.join(workflows, name) for name in disk.names(workflows))]
    names = ((folder, name) for folder in folders for name in disk.names(folder))
    return [transcript, *(os.path.join(*one) for one in names if one[1].endswith(".jsonl"))]


def _outcome(result: Record) -> str:
    if not result.get("is_error"):
        return RAN
    content = result.get("content")
    error = _text(content[0], "text") if content and isinstance(content, list) else str(content)
    if refusals.is_our_denial(error):
        return DENIED
    return REJECTED if refusals.is_rejection(error) else FAILED


def _text(record: object, key: str) -> str:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, str) else ""


def _part(record: object, key: str) -> Record:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, dict) else {}
