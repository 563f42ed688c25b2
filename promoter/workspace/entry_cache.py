"""Reads again only the entries that changed, where a journal is plain enough for that."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from promoter.journal.entry import Entry
from promoter.journal.pieces import pieces_of
from promoter.text.document import digest

# An entry and its gist, as built-in types.
Row = tuple[tuple[Any, ...], tuple[Any, ...]]
Parsed = tuple[list[Row], list[Any]]

_LINE, _SLOT_LINE, _ID = map(Entry._fields.index, ("line", "slot_line", "id"))
# If this is read as an entry, nothing before it was left open.
_LAST = "ERR-20000101-001 | status:new | end\n"


def parse_changed(
    text: str, known: dict[str, Row], parse: Callable[[str], Parsed]
) -> tuple[Parsed, list[str]]:
    """Also gives the key under which each row can be `known` next time, if it can."""
    opening, pieces = pieces_of(text)
    salt = digest(ascii(opening))
    keys = [digest(salt, piece.encode(errors="surrogatepass")) for piece in pieces]
    new = {key: piece for key, piece in zip(keys, pieces) if key not in known}
    if pieces and len(set(keys)) == len(keys):
        last = "## " * pieces[0].startswith("#") + _LAST
        rows, notices = parse(opening + "\n".join([*new.values(), last]))
        starts = _starts(opening, list(new.values()))
        is_clean = all(line < starts[0] for _, line, _ in notices)
        if is_clean and [entry[_LINE] for entry, _ in rows] == starts:
            known = {**known, **dict(zip(new, rows))}
            rows = [_at(known[key], line) for key, line in zip(keys, _starts(opening, pieces))]
            if _are_distinct(rows):
                return (rows, notices), keys
    return parse(text), []


def _starts(opening: str, pieces: list[str]) -> list[int]:
    lengths = (piece.count("\n") + 1 for piece in pieces)
    return list(accumulate(lengths, initial=opening.count("\n") + 1))


def _at(row: Row, line: int) -> Row:
    if not (shift := line - row[0][_LINE]):
        return row
    entry = list(row[0])
    entry[_LINE], entry[_SLOT_LINE] = line, entry[_SLOT_LINE] + shift
    return tuple(entry), row[1]


def _are_distinct(rows: list[Row]) -> bool:
    """The handle of an entry's copy depends on the entries before it."""
    ids = Counter(entry[_ID] for entry, _ in rows)
    entries = (Entry._make(entry) for entry, _ in rows if ids[entry[_ID]] > 1)
    said = [(one.id, " ".join(one.text().split())) for one in entries]
    return len(set(said)) == len(said)
