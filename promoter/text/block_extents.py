"""Which rows go together when one line of people's Markdown is removed, reworded or moved."""

from __future__ import annotations

import re
from collections.abc import Collection

from promoter.text.blocks import Block, read_blocks, split_lines, walk

# A shorter line was not broken for want of room.
_WRAP_WIDTH = 60


class Extents:
    """Rows count from 0."""

    def __init__(self, text: str) -> None:
        self._lines = [line.rstrip() for line in split_lines(text)]
        self._blocks = list(walk(read_blocks(text)))
        self._at = {row: one for one in self._blocks for row in range(one.start, one.own_stop)}

    def block_at(self, row: int) -> Block | None:
        return self._at.get(row)

    def words(self, row: int) -> range:
        """The line with those that it is wrapped over. Lines that each say their own are apart."""
        block = self._at.get(row)
        if not block or block.kind not in ("item", "paragraph"):
            return range(row, row + 1)
        start, stop = block.start, block.own_stop
        if block.kind == "item":
            loose = next((one for one in range(start + 1, stop) if not self._continues(one)), stop)
            if row < loose:
                return range(start, loose)
            start = loose
        is_wrapped = any(map(self._continues, range(start + 1, stop)))
        return range(start, stop) if is_wrapped else range(row, row + 1)

    def whole(self, row: int) -> range:
        """The words with their children: a list, a fence, a table's rows, or a section."""
        block, words = self._at.get(row), self.words(row)
        if not block:
            return words
        if block.kind not in ("item", "paragraph"):
            return range(block.start, block.stop)
        return range(words.start, block.stop) if words.stop == block.own_stop else words

    def emptied_lead_ins(self, gone: Collection[int]) -> list[int]:
        """The rows of each lead-in that says nothing else, and has nothing left to lead in to."""
        rows: list[int] = []
        for block in self._blocks:
            if block.kind == "paragraph" and block.children:
                words = self.words(block.own_stop - 1)
                under = (row for row in range(block.own_stop, block.stop) if self._lines[row])
                says_more = re.search(r"[.!?]\s", " ".join(self._lines[row] for row in words))
                if not says_more and all(row in gone for row in under):
                    rows += range(words.start, block.stop)
        return rows

    def movable(self, rows: range, staying: Collection[int]) -> range:
        """Whole blocks: one that `rows` cut comes along, unless it holds a row that must stay."""
        start, stop, covered = rows.start, rows.stop, 0
        for block in self._blocks:
            if block.level or block.start < covered:
                continue
            covered = block.stop
            first, end = block.start, block.stop
            if first < start < end:
                first = self.words(start).start if start < block.own_stop else first
                start = end if any(row in staying for row in range(first, start)) else first
            if first < stop < end:
                end = self.whole(stop - 1).stop if stop <= block.own_stop else end
                stop = first if any(row in staying for row in range(stop, end)) else end
        written = [row for row in range(start, stop) if self._lines[row]]
        return range(written[0], written[-1] + 1) if written else range(0)

    def headings_still_needed(self, rows: range) -> list[int]:
        """The rows of the headings among `rows` whose sections go on below them."""
        cut = (one for one in self._blocks if one.level and one.start in rows)
        return [r for one in cut if one.stop > rows.stop for r in range(one.start, one.own_stop)]

    def _continues(self, row: int) -> bool:
        above, line = self._lines[row - 1], self._lines[row]
        is_full = len(above) >= _WRAP_WIDTH and above.rstrip("*_\"')")[-1:] not in ".!?:\u3002"
        is_cut_short = (is_full and "](" not in above) or above.endswith(",")
        return reads_as_a_continuation(line) or (is_cut_short and not line.startswith("@"))


def reads_as_a_continuation(line: str) -> bool:
    return line[:1].isspace() or line[:1].islower() or line.startswith("(")
