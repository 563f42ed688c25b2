"""What the person typed in this project's conversations, the likeliest lessons first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from promoter.hosts.claude_code.project import Project
from promoter.hosts.conversation import MessageKind


class TypedMessage(NamedTuple):
    """`id` stays the same when a resumed conversation copies it. `text` and `call` are masked."""

    id: str
    conversation: str
    file: str
    line: int
    at: str
    text: str
    kind: MessageKind
    call: str


class TypedMessages:
    """Brings the index up to date, within `seconds` and newest first. `ids` are best first."""

    def __init__(self, project: Project, seconds: float = float("inf")) -> None:
        self.ids: list[str] = []
        self.unindexed_conversations = 0

    def read(self, ids: Sequence[str]) -> list[TypedMessage]:
        """From the transcripts, in the order given. One that is gone by now is left out."""
        raise NotImplementedError
