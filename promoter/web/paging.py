"""A part of a long list, which knows how much it leaves out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from promoter.refusal import Refusal

ON_A_PAGE = 50


class Part(NamedTuple):
    """`start` counts the rows before these."""

    rows: Sequence[Any]
    total: int
    start: int = 0
    page: int = 1
    pages: int = 1


def paged(rows: Sequence[Any], given: Mapping[str, str]) -> Part:
    """A page past the end gives the last, since a list shrinks as its items are settled."""
    wanted = given.get("page") or "1"
    if not (wanted.isdecimal() and len(wanted) < 10 and int(wanted)):
        raise Refusal("There is no such page", "Pages are numbered from 1.", "not_found")
    pages = max(1, -(-len(rows) // ON_A_PAGE))
    page = min(int(wanted), pages)
    start = (page - 1) * ON_A_PAGE
    return Part(rows[start : start + ON_A_PAGE], len(rows), start, page, pages)
