"""Fences, comments and headings, with their lines. An unclosed block ends at the next entry."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from mistune.block_parser import BlockParser
from mistune.core import BlockState

TEXT, FENCED, COMMENT = 0, 1, 2
# Each repair searches to the end of the file again.
MAX_REPAIRS = 50
# What `>>` leaves when a file ended on a fence with no newline.
_GLUED_TO_A_FENCE = "```## "


class Blocks(NamedTuple):
    line_types: bytearray
    headings: dict[int, tuple[int, str]]
    problems: list[tuple[int, str]]


def find_blocks(lines: list[str], has_id: Callable[[str], bool]) -> Blocks:
    parser = _PositionParser(lines, has_id)
    state = BlockState()
    state.process("\n".join(parser.skeleton) + "\n")
    parser.parse(state, ["fenced_code", "atx_heading", "raw_html"])
    return parser.blocks


def _skeleton(line: str) -> str:
    """The line as well-formed Markdown if it shapes the document, else nothing."""
    bare = line.lstrip()
    if not (bare[:1] in "#<~" or "```" in bare or "-->" in bare or bare.startswith("---#")):
        return ""
    if bare.startswith(("```", "~~~")):
        return "```" if line.startswith(_GLUED_TO_A_FENCE) else bare[:200]
    if bare.startswith("<!--"):
        return "<!-- -->" if "-->" in bare else "<!--"
    if "-->" in bare:
        return "-->" if not bare.startswith("#") else " ".join(bare[:1000].split())
    if bare.startswith(("#", "---#")) and len(line) - len(bare) < 4:
        heading = bare.lstrip("-")[:1000]
        title = heading.lstrip("#")
        marks = heading[: len(heading) - len(title)]
        return " ".join((f"{marks} {title}" if len(marks) > 1 else heading).split())
    if "```" in bare and bare.count("```") == 1:
        glued = re.search(r"```\w{0,20}$", bare[-30:])
        return glued[0] if glued else ""
    return ""


class _PositionParser(BlockParser):
    def __init__(self, lines: list[str], has_id: Callable[[str], bool]) -> None:
        super().__init__()
        self.lines, self.has_id = lines, has_id
        self.skeleton = [line and _skeleton(line) for line in lines]
        self.blocks = Blocks(bytearray(len(lines)), {}, [])
        self.fences_ahead = sum(line.startswith(("```", "~~~")) for line in self.skeleton)
        self.offset = self.index = 0

    def parse_method(self, m: re.Match[str], state: BlockState) -> int | None:
        self.index += state.src.count("\n", self.offset, m.start())
        self.offset = m.start()
        end = super().parse_method(m, state)
        if end is None:
            self.fences_ahead -= m.lastgroup == "fenced_code"
            return None
        token = state.tokens.pop()
        state.tokens.clear()
        if token["type"] == "heading":
            self.blocks.headings[self.index] = (token["attrs"]["level"], token["text"])
            return end
        start = self.index
        stop = min(start + state.src.count("\n", m.start(), end), len(self.lines))
        is_fence = token["type"] == "block_code"
        stop = self._true_end(start, stop, token["marker"] if is_fence else "")
        self.fences_ahead -= sum(s.startswith(("```", "~~~")) for s in self.skeleton[start:stop])
        has_text_before = is_fence and not self.lines[start].lstrip().startswith(("```", "~~~"))
        for index in range(start + has_text_before, stop):
            self.blocks.line_types[index] = FENCED if is_fence else COMMENT
        if is_fence and stop - 1 > start and self.lines[stop - 1].startswith(_GLUED_TO_A_FENCE):
            self.blocks.line_types[stop - 1] = TEXT
            self.blocks.headings[stop - 1] = (2, _skeleton(self.lines[stop - 1][3:])[3:])
        return m.start() + sum(len(line) + 1 for line in self.skeleton[start:stop])

    def _true_end(self, start: int, stop: int, marker: str) -> int:
        last = self.skeleton[stop - 1]
        closed = (stop - 1 > start and last.startswith(marker)) if marker else "-->" in last
        inner = self.skeleton[start + 1 : stop - 1]
        is_example = self.skeleton[start].lower().endswith(("markdown", "md"))
        reopened = any(line.startswith(marker or "<!--") for line in inner)
        suspect = not closed or (marker and not is_example and (reopened or self.fences_ahead % 2))
        # An example opens with its header; a swallowed entry comes after other text.
        written = [index for index in range(start + 1, stop) if self.lines[index]]
        swallowed = next((i for i in written[1:] if self._opens_entry(i, bool(suspect))), None)
        what = "code fence" if marker else "comment"
        if suspect and swallowed and len(self.blocks.problems) < MAX_REPAIRS:
            message = f"this {what} is never closed; it is taken to end at line {swallowed}"
            self.blocks.problems.append((start, message))
            return swallowed
        if not closed:
            self.blocks.problems.append((start, f"this {what} is never closed and hides the rest"))
        elif swallowed and marker and not is_example and not self.has_id(self.lines[written[0]]):
            message = f"this entry lies in the code fence from line {start + 1} and is not read"
            self.blocks.problems.append((swallowed, message))
        return stop

    def _opens_entry(self, index: int, any_heading: bool) -> bool:
        is_heading = self.skeleton[index].startswith("## ") and not self.lines[index - 1]
        return (any_heading and is_heading) or self.has_id(self.lines[index])
