"""Reverses a change, line by line, in a text that has moved on since."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from difflib import SequenceMatcher

from promoter.text.document import BOM, line_ending


def reversed_in(current: str, before: str, after: str, staying: Collection[str] = ()) -> str:
    """Takes out the added lines that are still as written, and puts back the removed ones.

    Whatever was written since stays, and so do the lines in `staying`.
    """
    old, new, now = _lines(before), _lines(after), _lines(current)
    rows = {
        start + offset: row + offset
        for start, row, size in SequenceMatcher(None, new, now, False).get_matching_blocks()
        for offset in range(size)
    }
    opcodes = SequenceMatcher(None, old, new, False).get_opcodes()
    changes = [(old[i:j], range(k, m)) for tag, i, j, k, m in opcodes if tag != "equal"]
    added = (index for _, indexes in changes for index in indexes)
    dropped = {rows[index] for index in added if index in rows and new[index] not in staying}
    missing = Counter(old) - Counter(line for row, line in enumerate(now) if row not in dropped)
    restored: dict[int, list[str]] = {}
    for removed, indexes in changes:
        above = next((rows[i] for i in reversed(range(indexes.start)) if i in rows), -1)
        for line in removed:
            if missing[line] > 0:
                missing[line] -= 1
                restored.setdefault(above, []).append(line)
    eol = line_ending(current or before)
    raw = current.removeprefix(BOM).split("\n")
    pieces = [line + eol for line in restored.get(-1, ())]
    for row in range(len(now)):
        if row not in dropped:
            pieces.append(raw[row] + ("\n" if row + 1 < len(raw) else eol))
        pieces += [line + eol for line in restored.get(row, ())]
    text = "".join(pieces)
    if current and not current.endswith("\n"):
        text = text.removesuffix(eol)
    return BOM * current.startswith(BOM) + text


def _lines(text: str) -> list[str]:
    text = text.removeprefix(BOM)
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n") if text]
