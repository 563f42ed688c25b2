"""Reverses a change to a file of records, record by record. One that changed since stays."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from promoter.text.document import BOM


class Reversed(NamedTuple):
    """`is_whole`: all of the change was taken back."""

    text: str
    is_whole: bool


def reversed_json(now: str, before: str, after: str) -> Reversed:
    """A record is a top-level key."""
    try:
        sides = [json.loads(text.removeprefix(BOM) or "{}") for text in (now, before, after)]
    except (ValueError, RecursionError):
        return Reversed(now, False)
    if not all(isinstance(side, dict) for side in sides):
        return Reversed(now, False)
    records, is_whole = _reversed(*sides)
    if records == sides[0]:
        return Reversed(now, is_whole)
    if records == sides[1]:
        return Reversed(before, is_whole)
    return Reversed(json.dumps(records, indent=2) + "\n", is_whole)


def reversed_lines(now: str, before: str, after: str) -> Reversed:
    """A record is a line, and its key is what stands before the first tab."""
    sides = (
        {line.partition("\t")[0]: line for line in text.split("\n") if line}
        for text in (now, before, after)
    )
    records, is_whole = _reversed(*sides)
    return Reversed("".join(f"{line}\n" for line in records.values()), is_whole)


def _reversed(
    now: dict[str, Any], before: dict[str, Any], after: dict[str, Any]
) -> tuple[dict[str, Any], bool]:
    records, is_whole, missing = dict(now), True, object()
    for key in {**before, **after}:
        old, new, current = (side.get(key, missing) for side in (before, after, now))
        if old in (new, current):
            continue
        if current != new:
            is_whole = False
        elif old is missing:
            del records[key]
        else:
            records[key] = old
    return records, is_whole
