"""`Label: |` above indented lines: a value that is taken as it is, whatever it looks like."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from promoter.journal.blocks import Blocks

TITLE = "Title"
_INDENT = "    "
_OPENING = re.compile(r"\w[^:|`]{0,47}:[ \t]\|")


def as_literal(label: str, value: str) -> list[str]:
    return [f"{label}: |", *(line and _INDENT + line for line in value.split("\n"))]


def take_literals(lines: list[str]) -> dict[int, list[str]]:
    """Blanks each value, so that it shapes nothing, and gives its lines by the label's row."""
    literals = {}
    for row, line in enumerate(lines):
        if not (line.endswith("|") and _OPENING.fullmatch(line)):
            continue
        stop = row + 1
        while stop < len(lines) and (not lines[stop] or lines[stop].startswith((_INDENT, "\t"))):
            stop += 1
        value = [re.sub(f"^(?:{_INDENT}|\t)", "", inner) for inner in lines[row + 1 : stop]]
        if any(value):
            literals[row] = value
            lines[row:stop] = [line[:-1].rstrip(), *[""] * len(value)]
    return literals


def put_back(literals: dict[int, list[str]], lines: list[str], blocks: Blocks) -> dict[int, str]:
    """Restores values as fenced text. Returns the titles, by the row of their header."""
    from promoter.journal.blocks import FENCED  # It loads mistune, which composing does not need.

    titles = {}
    for row, value in literals.items():
        header = row - 1
        if lines[row] == f"{TITLE}:" and header in blocks.headings and "|" in lines[header]:
            titles[header], lines[row] = "\n".join(value).strip(), ""
            continue
        for inner, line in enumerate(value, row + 1):
            lines[inner] = line
            blocks.line_types[inner] = blocks.line_types[row] or FENCED
    return titles
