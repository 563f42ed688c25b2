"""What crowds MEMORY.md: lines past or near the cut, long lines, and prose."""

from __future__ import annotations

import re
from collections.abc import Iterator

from promoter.editing.line_change import LineChange
from promoter.hosts.claude_code import limits, loading
from promoter.lessons.lesson import PROJECT
from promoter.lessons.target import Target
from promoter.review.finding import TIDY, Finding
from promoter.text.imperative import line_states_a_rule
from promoter.text.inert import inert_title
from promoter.text.secrets import masked
from promoter.text.shorten import shortened
from promoter.workspace.workspace import Workspace

_NEARLY_FULL = 0.9
_LONG_LINE = 300
_PROSE_LINES, _PROSE_CHARACTERS = 3, 400
_LINK = r"\]\([^():]{1,300}\.md[#>)]|\[\[[\w -]+\]\]"


def characters_in(index: Target) -> int:
    return loading.utf16_length("\n".join(index.lines[row] for row in index.layout.shown))


def has_room_for_a_line(index: Target) -> bool:
    return (
        len(index.layout.shown) < limits.MEMORY_LINES
        and characters_in(index) + _LONG_LINE < limits.MEMORY_UNITS
    )


def advice_on_index(workspace: Workspace) -> Iterator[Finding]:
    index = workspace.lines.target(PROJECT)
    ours = {placement.row for placement in workspace.lines.placements(index).values()}
    yield from _cut(index, ours)
    in_prose: set[int] = set()
    for rows in _runs_without_links(index, ours):
        if finding := _prose(index, rows):
            in_prose.update(rows)
            yield finding
    for row in index.layout.shown:
        if (length := len(index.lines[row])) > _LONG_LINE and not (row in ours or row in in_prose):
            message = f"a line of {length:,} characters; its detail belongs in a note"
            yield Finding("long_line", None, message, TIDY, index.path, row + 1)


def _cut(index: Target, ours: set[int]) -> Iterator[Finding]:
    shown, characters = index.layout.shown, characters_in(index)
    cut_off = shown[len(loading.loaded_from_memory(index.lines, shown)) :]
    lost = [row for row in cut_off if index.lines[row].strip() and row not in ours]
    size = (
        f"{len(shown)} of {limits.MEMORY_LINES} lines, "
        f"{characters:,} of {limits.MEMORY_UNITS:,} characters"
    )
    if lost:
        count = "1 line" if len(lost) == 1 else f"{len(lost)} lines"
        message = f"Claude Code cuts the index here, and never loads {count} ({size})"
        yield Finding("past_cut", None, message, TIDY, index.path, lost[0] + 1)
    elif max(len(shown) / limits.MEMORY_LINES, characters / limits.MEMORY_UNITS) >= _NEARLY_FULL:
        message = f"the index holds {size}; whatever goes past either will not load"
        yield Finding("near_cut", None, message, TIDY, index.path, shown[-1] + 1)


def _runs_without_links(index: Target, ours: set[int]) -> Iterator[list[int]]:
    """Runs of lines that link no note. A main heading starts one, and a comment ends one."""
    rows: list[int] = []
    for row in index.layout.shown:
        line = "" if row in index.layout.fenced else index.lines[row]
        is_entry = row in ours or bool(re.search(_LINK, line))
        if is_entry or re.match(r"##? ", line) or (rows and rows[-1] != row - 1):
            # A heading stays if entries under it do.
            yield _without_headings(index, rows) if is_entry else rows
            rows = []
        continues_an_entry = not rows and line[:1].isspace()
        rows += [] if is_entry or continues_an_entry else [row]
    yield rows


def _without_headings(index: Target, rows: list[int]) -> list[int]:
    body = [row for row in rows if index.lines[row].strip() and index.lines[row][0] != "#"]
    return list(range(body[0], body[-1] + 1)) if body else []


def _prose(index: Target, rows: list[int]) -> Finding | None:
    written = [row for row in rows if index.lines[row].strip("- \t\r")]
    lines = [index.lines[row].strip() for row in written]
    body = [line for line in lines if not line.startswith("#")]
    if len(body) < _PROSE_LINES or sum(map(len, lines)) < _PROSE_CHARACTERS:
        return None
    first, last = written[0] + 1, written[-1] + 1
    above = (row for row in range(first - 1, -1, -1) if row not in index.layout.fenced)
    heading = next((index.lines[row] for row in above if index.lines[row][:1] == "#"), body[0])
    title = inert_title(shortened(masked(heading).strip("#-* \r")[:400], 60)) or "Notes"
    message = f'"{title}" is {last - first + 1} lines of prose in the index'
    if any(map(line_states_a_rule, lines)):
        message += "; some read as rules, which would not load from a note"
        return Finding("prose", None, message, TIDY, index.path, first)
    message += "; a note could hold it, but notes do not load"
    text = "\n".join(lines)
    # The index line is all that tells Claude when to open the note.
    parts = [line.strip("# ") for line in lines[1:] if re.match("#+ ", line)]
    about = shortened(("; ".join(parts) or body[0].strip("-*| "))[:400], 120)
    move = LineChange("move", index.path, first, last, about, title)
    return Finding(
        "prose", None, message, TIDY, index.path, first, move if masked(text) == text else None
    )
