"""Merges the texts of two machines by blocks, and collects what both changed differently."""

from __future__ import annotations

from typing import NamedTuple, TypeVar

_Value = TypeVar("_Value")
REMOVED = "(removed)"


class Conflict(NamedTuple):
    """Two machines changed the same words of a file in different ways."""

    name: str
    ours: str
    theirs: str


def picked(base: _Value, ours: _Value, theirs: _Value) -> _Value:
    """The side that changed. If both did, theirs, which other machines may have already."""
    return ours if theirs == base else theirs


def both_changed(base: object, ours: object, theirs: object) -> bool:
    return base not in (ours, theirs) and ours != theirs


def ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"


class TextMerger:
    """Collects the conflicts of all that it merges."""

    def __init__(self) -> None:
        self.conflicts: list[Conflict] = []

    def merged(self, name: str, base: str, ours: str, theirs: str) -> str:
        if not both_changed(base, ours, theirs):
            return picked(base, ours, theirs)
        from promoter.text.block_merge import merge_blocks

        text, doubts = merge_blocks(base, ours, theirs)
        self.conflicts += [Conflict(name, *(one or REMOVED for one in doubt)) for doubt in doubts]
        return text
