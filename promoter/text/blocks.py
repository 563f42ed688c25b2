"""People's Markdown as a tree of blocks, each under its headings. It loads mistune."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from mistune.block_parser import BlockParser
from mistune.core import BlockState

from promoter.text.document import BOM, line_ending

Kind = Literal[
    "section", "item", "paragraph", "code", "table", "row", "html", "rule", "front_matter"
]
_KINDS: dict[str, Kind] = {
    "fenced_code": "code",
    "indent_code": "code",
    "atx_heading": "section",
    "thematic_break": "rule",
    "raw_html": "html",
}
_RULES = [*_KINDS, "list", "blank_line"]
BLANK = " \t\v\f\r\n"
_DEEPEST = 20
# Three dashes under a sentence or a field are, as people type them, a rule between entries.
_UNDERLINE = r"(?:=+|-{4,})[ \t]*"
_SHORT_UNDERLINE, _NAME = r"-{2,3}[ \t]*", r"(?:[\w/&'()-]+ ){0,3}[\w/&'()-]+[ \t]*"
_TABLE_DIVIDER = r"(?=.*\|)(?=.*-)[-|: \t]+"


@dataclass
class Block:
    """Rows count from 0. Its own lines are `start` to `own_stop`, and its children follow.

    A section's own line is its heading, and a table's are its header. A paragraph has children
    if it leads in to a list, a fence or a table. `headings` are those above it, outermost first.
    """

    kind: Kind
    start: int
    own_stop: int
    level: int = 0
    children: list[Block] = field(default_factory=list)
    headings: tuple[str, ...] = ()

    @property
    def stop(self) -> int:
        """The row after all that belongs to it."""
        return self.children[-1].stop if self.children else self.own_stop


def split_lines(text: str) -> list[str]:
    """Each with its line ending, and the first without a byte-order mark."""
    end = line_ending(text)[-1]
    return re.findall(f"[^{end}]*{end}|[^{end}]+", text.removeprefix(BOM))


def read_blocks(text: str) -> list[Block]:
    """The outermost blocks. Every line that is not blank is an own line of exactly one block."""
    lines = [line.rstrip("\r\n") for line in split_lines(text)]
    first = _front_matter_stop(lines)
    blocks = [Block("front_matter", 0, first)] if first else []
    source = "".join(f"{line}\n" for line in lines[first:])
    return _under_headings([*blocks, *_Reader(lines).read(source, first, 0)], lines)


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """In the order of the text."""
    for block in blocks:
        yield block
        yield from walk(block.children)


def _front_matter_stop(lines: list[str]) -> int:
    if len(lines) < 3 or lines[0].rstrip() != "---" or not re.match(r"[\w-]+:", lines[1]):
        return 0
    return next((row + 1 for row in range(2, len(lines)) if lines[row].rstrip() == "---"), 0)


def _under_headings(blocks: list[Block], lines: list[str]) -> list[Block]:
    outermost: list[Block] = []
    sections: list[Block] = []
    for block in blocks:
        while block.level and sections and sections[-1].level >= block.level:
            sections.pop()
        headings = tuple(lines[section.start].strip("# \t") for section in sections)
        for inner in walk([block]):
            inner.headings = headings
        (sections[-1].children if sections else outermost).append(block)
        sections += [block] if block.level else []
    return outermost


def _grouped(blocks: list[Block], belongs: Callable[[Block, Block], bool]) -> list[Block]:
    grouped: list[Block] = []
    for block in blocks:
        is_inside = grouped and belongs(grouped[-1], block)
        (grouped[-1].children if is_inside else grouped).append(block)
    return grouped


class _Reader(BlockParser):
    """mistune's tokens have no positions, so this runs its rules one block at a time."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__()
        self._lines = lines
        self._items: list[tuple[int, str]] = []

    def parse(self, state: BlockState, rules: list[str] | None = None) -> None:
        """mistune calls this with the inside of each list item."""
        self._items.append((state.parent.cursor, state.src))

    def parse_method(self, m: re.Match[str], state: BlockState) -> int:
        """mistune calls this with the block that ends a list."""
        return m.start()

    def read(self, source: str, row: int, depth: int) -> list[Block]:
        state = BlockState()
        state.process(source)
        blocks: list[Block] = []
        scanner = self.compile_sc(_RULES)
        while (position := state.cursor) < len(source):
            self._items = []
            match = scanner.match(source, position)
            rule = (match and match.lastgroup) or ""
            end = match and self._methods[rule](match, state)
            if not end:
                rule, end = "", state.find_line_end()
                state.add_paragraph("")
            state.cursor = end
            stop = row + source.count("\n", position, end)
            if state.tokens[-1]["type"] == "paragraph":
                self._add_text(blocks, row, state)
            elif rule == "list":
                blocks += self._list(source, position, range(row, stop), depth)
            elif rule == "thematic_break" and self._underlines(blocks, row):
                self._add_text(blocks, row, state)
            elif rule != "blank_line":
                level = state.tokens[-1]["attrs"]["level"] if rule == "atx_heading" else 0
                blocks.append(Block(_KINDS[rule], row, self._trimmed(row, stop), level))
            row = stop
        return _grouped(_grouped(blocks, self._is_child), self._is_introduced_by)

    def _add_text(self, blocks: list[Block], row: int, state: BlockState) -> None:
        last = blocks[-1] if blocks and blocks[-1].stop == row else None
        line = self._lines[row]
        if last and self._underlines(blocks, row):
            blocks[-1] = Block("section", last.start, row + 1, 1 if "=" in line else 2)
            state.tokens.clear()
        elif last and last.kind == "table" and "|" in line:
            last.children.append(Block("row", row, row + 1))
        elif not last or last.kind != "paragraph":
            blocks.append(Block("paragraph", row, row + 1))
        elif "|" in self._lines[row - 1] and re.fullmatch(_TABLE_DIVIDER, line):
            last.own_stop -= 1
            blocks[-1:] = [last] if last.start < last.own_stop else []
            blocks.append(Block("table", row - 1, row + 1))
        else:
            last.own_stop += 1

    def _underlines(self, blocks: list[Block], row: int) -> bool:
        is_under_a_line = blocks and (blocks[-1].kind, blocks[-1].start) == ("paragraph", row - 1)
        if not is_under_a_line:
            return False
        is_a_name = re.fullmatch(_NAME, self._lines[row - 1])
        stands_apart = row == 1 or not self._lines[row - 2].strip(BLANK)
        underline = _SHORT_UNDERLINE if is_a_name and stands_apart else _UNDERLINE
        return bool(re.fullmatch(f"{_UNDERLINE}|{underline}", self._lines[row]))

    def _list(self, source: str, position: int, rows: range, depth: int) -> list[Block]:
        found, starts, row = self._items, [rows.start], rows.start
        for cursor, _ in found[:-1]:
            # By then mistune has read the first line of the next item.
            row += source.count("\n", position, cursor)
            position = cursor
            starts.append(row - 1)
        items = []
        for (_, inside), start, end in zip(found, starts, [*starts[1:], rows.stop]):
            item = Block("item", start, self._trimmed(start, end))
            has_words = len(self._lines[start].split(None, 1)) > 1
            if item.own_stop > start + 1 and has_words and depth < _DEEPEST:
                inner = self.read(inside.rstrip("\n") + "\n", start, depth + 1)
                is_plain = inner and inner[0].kind == "paragraph"
                if is_plain and inner[-1].stop == item.own_stop and not any(b.level for b in inner):
                    item.own_stop = inner[0].own_stop
                    item.children = [*inner[0].children, *inner[1:]]
            items.append(item)
        return items

    def _is_child(self, above: Block, block: Block) -> bool:
        """Markdown wants three spaces under `1.`, and people type two."""
        is_indented = self._indent(block) >= self._indent(above) + 2
        return above.kind == "item" and not block.level and is_indented

    def _is_introduced_by(self, above: Block, block: Block) -> bool:
        if above.kind != "paragraph" or block.kind not in ("item", "code", "table"):
            return False
        if above.children:
            first, *rest = above.children[:2]
            # After a list without blank lines, a blank line starts another.
            is_apart = rest and first.stop == rest[0].start and above.stop < block.start
            return above.children[-1].kind == block.kind == "item" and not is_apart
        line = self._lines[above.own_stop - 1].strip()
        is_bold = line.startswith("**") and line.endswith("**") and line.count("**") == 2
        return is_bold or line.rstrip("*_").endswith((":", "\uff1a"))

    def _indent(self, block: Block) -> int:
        line = self._lines[block.start].expandtabs(4)
        return len(line) - len(line.lstrip())

    def _trimmed(self, start: int, stop: int) -> int:
        while stop > start + 1 and not self._lines[stop - 1].strip(BLANK):
            stop -= 1
        return stop
