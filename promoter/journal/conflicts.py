"""What an unfinished git merge leaves in a journal."""

from __future__ import annotations

import re

from promoter.journal.blocks import TEXT, Blocks

OPENING, CLOSING = "<" * 7, ">" * 7
_MARKER = re.compile(r"(?:<{7}|>{7}|\|{7})(?: .*)?$|={7}$")


def take_conflicts(lines: list[str], blocks: Blocks) -> list[range]:
    """Blanks the markers, and gives each conflict's rows. A lone marker covers the rows near it."""
    conflicts, start = [], None
    for row, line in enumerate(lines):
        if line[:1] not in "<>|=" or not _MARKER.match(line):
            continue
        if start is None and (blocks.line_types[row] != TEXT or line[0] in "|="):
            continue
        lines[row] = ""
        if line[0] == "<" and start is None:
            start = row
        elif line[0] == ">":
            conflicts.append(range(max(row - 1, 0) if start is None else start, row + 1))
            start = None
    return conflicts if start is None else [*conflicts, range(start, len(lines))]


def holds_a_conflict(text: str) -> bool:
    return f"\n{OPENING} " in text and f"\n{CLOSING} " in text
