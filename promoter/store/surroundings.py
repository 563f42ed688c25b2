"""The text around a change, which `undo` needs to find it again in a file that has moved on.

In Markdown that is the changed blocks, the block above each, and their headings. So it grows
with the change, where a copy grows with the file.
"""

from __future__ import annotations

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Literal

from promoter.hosts.claude_code.project import Project
from promoter.journal.entry_headings import starts_entry, with_lent_headings
from promoter.journal.vocabulary import Vocabulary
from promoter.store import accepted_guards, relinks
from promoter.store.copies import bytes_before
from promoter.store.edit import ABSENT, Edit, Stretch
from promoter.store.settings import project_settings
from promoter.text.document import BOM, Splice, decode, inverse

if TYPE_CHECKING:
    from promoter.text.blocks import Block

Form = Literal["markdown", "json", "lines", "other"]
_FORMS: dict[str, Form] = {".md": "markdown", ".txt": "markdown", ".json": "json"}
_Span = tuple[int, int]


def form_of(path: str, state_dir: str) -> Form:
    if path in (accepted_guards.path_in(state_dir), relinks.path_in(state_dir)):
        return "lines"
    return _FORMS.get(os.path.splitext(path)[1].lower(), "other")


def with_surroundings(edit: Edit, project: Project) -> Edit:
    """Call it before the edit lands."""
    form = form_of(edit.path, project.state_dir)
    if form == "other" or ABSENT in (edit.before, edit.after):
        return edit._replace(surroundings=())
    before = decode(bytes_before(edit) or b"", edit.encoding)
    vocabulary = Vocabulary(project_settings(project.context, project.root)["vocabulary"])
    found = _surroundings(edit, before.text, before.spliced(edit.splices).text, form, vocabulary)
    return edit._replace(surroundings=found)


def _surroundings(
    edit: Edit, before: str, after: str, form: Form, vocabulary: Vocabulary
) -> tuple[Stretch, ...]:
    """An entry is taken whole, since two can have the same heading."""
    old, new = _unchanged(before, edit.splices), _unchanged(after, inverse(edit.splices))
    if form != "markdown":
        return tuple(Stretch(start, before[start:stop]) for start, stop in old if start < stop)
    wanted: list[list[_Span]] = [[] for _ in old]
    for text, splices, unchanged in (
        (before, edit.splices, old),
        (after, inverse(edit.splices), new),
    ):
        stops = [stop for _, stop in unchanged]
        for start, stop in _spans_around(text, splices, vocabulary):
            index = bisect_right(stops, start)
            while index < len(unchanged) and unchanged[index][0] < stop:
                (first, last), shift = unchanged[index], old[index][0] - unchanged[index][0]
                wanted[index].append((max(start, first) + shift, min(stop, last) + shift))
                index += 1
    spans = (span for some in wanted for span in _joined(some))
    return tuple(Stretch(start, before[start:stop]) for start, stop in spans if start < stop)


def _unchanged(text: str, splices: Sequence[Splice]) -> list[_Span]:
    """What lies before, between and after the splices."""
    starts = [0, *(one.start + len(one.old) for one in splices)]
    return list(zip(starts, [*(one.start for one in splices), len(text)]))


def _joined(spans: list[_Span]) -> list[_Span]:
    joined: list[_Span] = []
    for start, stop in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(stop, joined[-1][1]))
        else:
            joined.append((start, stop))
    return joined


def _spans_around(text: str, splices: Sequence[Splice], vocabulary: Vocabulary) -> list[_Span]:
    if not any(one.old for one in splices):
        return []
    from promoter.text.blocks import read_blocks, split_lines

    lines, headed = split_lines(text), with_lent_headings(text, vocabulary)
    headings = split_lines(headed)
    offsets = [0, *(stop + text.startswith(BOM) for stop in accumulate(map(len, lines)))]
    touched = [
        (bisect_right(offsets, one.start) - 1, bisect_left(offsets, one.start + len(one.old)))
        for one in splices
        if one.old
    ]
    changed = [row for start, stop in touched for row in range(start, stop)]

    def has_changed(start: int, stop: int) -> bool:
        return bisect_left(changed, start) < bisect_left(changed, stop)

    def is_heading_enough(block: Block) -> bool:
        is_plain = block.level and not starts_entry(headings[block.start].rstrip(), vocabulary)
        return bool(is_plain) and not has_changed(block.start, block.own_stop)

    def rows_around(blocks: list[Block], row: int) -> Iterator[_Span]:
        """Each span starts with the blank lines above its block."""
        starts = [row, *(block.stop for block in blocks)]
        for index, block in enumerate(blocks):
            if not has_changed(starts[index], block.stop):
                continue
            for near in range(max(index - 1, 0), index + 1):
                one = blocks[near]
                yield starts[near], one.own_stop if is_heading_enough(one) else one.stop
            if is_heading_enough(block):
                yield from rows_around(block.children, block.own_stop)

    rows = [*touched, *rows_around(read_blocks(headed), 0)]
    return _joined([(offsets[start], offsets[min(stop, len(lines))]) for start, stop in rows])
