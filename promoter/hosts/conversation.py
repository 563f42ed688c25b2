"""What any host's transcript is read as: what the person typed, and the tool calls."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

MessageKind = Literal["typed", "rejection", "approval", "queued", "answer", "history"]


class Message(NamedTuple):
    """`text` is as typed, not yet masked. `offset` is the byte at which its record starts.

    `call` is the tool call that a rejection or approval is about, in one line, and
    `call_offset` the byte from which the host's reader can read it back, or -1.
    `before_offset` is the same for what Claude last said or did, and `before` is that, once read.
    `at` is a UTC moment in ISO form, or empty. `uuid` names the record, and `copied_from` the
    conversation from which a fork took it. `recorded` is the text with what an editor put before
    it, if anything.
    """

    conversation: str
    file: str
    line: int
    offset: int
    at: str
    text: str
    kind: MessageKind
    call: str = ""
    call_offset: int = -1
    before: str = ""
    before_offset: int = -1
    uuid: str = ""
    copied_from: str = ""
    recorded: str = ""


class ToolCall(NamedTuple):
    """A call with its result. `output` is kept for shell calls and for errors only."""

    conversation: str
    id: str
    tool: str
    input: dict[str, Any]
    at: str
    directory: str
    branch: str
    output: str
    has_failed: bool
    was_rejected: bool
