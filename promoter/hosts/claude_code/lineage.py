"""How a transcript's records follow on each other, which shows rewinds and copies."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Prompt(NamedTuple):
    """A record that opens a turn. `parent` is the record that it follows, or empty at the start."""

    uuid: str
    parent: str
    offset: int
    is_persons: bool


class Lineage:
    """`echoes` are the uuids of records that repeat a message which was given when it was queued.

    A fork copies such a record, and not the queue's.
    """

    def __init__(self) -> None:
        self.prompts: list[Prompt] = []
        self.echoes: list[str] = []


def rewound_spans(prompts: Iterable[Prompt]) -> list[range]:
    """The bytes that were taken back. A rewind shows only as a second prompt with one parent."""
    spans = []
    seen: set[str] = set()
    last_child: dict[str, int] = {}
    for prompt in prompts:
        if prompt.uuid in seen or not (prompt.parent or prompt.is_persons):
            continue
        seen.add(prompt.uuid)
        if prompt.parent in last_child:
            spans.append(range(last_child.pop(prompt.parent), prompt.offset))
        if prompt.is_persons:
            last_child[prompt.parent] = prompt.offset
    return spans
