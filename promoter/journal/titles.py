"""Titles that have no `#`: underlined, or on a plain line above an id."""

from __future__ import annotations

import re

from promoter.journal.blocks import TEXT
from promoter.journal.fields import FieldReader
from promoter.journal.headers import bare_header
from promoter.journal.marking import UNDERLINE

_NO_TITLE = re.compile(r"[\s|>#<`]|[-*+•] |\d{1,3}[.)] ")


def take_plain_titles(reader: FieldReader, start: int) -> dict[int, str]:
    """Underlined titles become headings. One above an id is given by the row of that id."""
    lines, headings, titles = reader.lines, reader.blocks.headings, {}
    for row in range(start, len(lines) - 1):
        below = lines[row + 1]
        if not lines[row] or (row > start and lines[row - 1]):
            continue
        if not ("-" in below[:14] or below.startswith("===")) or not _may_be_a_title(reader, row):
            continue
        is_underlined = bool(UNDERLINE.match(below))
        after = range(row + 1 + is_underlined, len(lines))
        following = next((index for index in after if lines[index]), None)
        if following is None or reader.blocks.line_types[following] != TEXT:
            continue
        header = bare_header(lines[following], reader.vocabulary)
        names_the_file = is_underlined and (
            reader.vocabulary.field(lines[row])
            or reader.vocabulary.is_heading("topics", lines[row])
        )
        if header and not header.title and not names_the_file:
            titles[following] = lines[row].strip("*")
            lines[row:following] = [""] * (following - row)
        elif is_underlined and not (header or following in headings or lines[row][-1] in ".。"):
            headings[row] = (1 if below[0] == "=" else 2, lines[row])
            lines[row + 1] = ""
    return titles


def _may_be_a_title(reader: FieldReader, row: int) -> bool:
    line = reader.lines[row]
    if reader.blocks.line_types[row] != TEXT or len(line) > 160 or _NO_TITLE.match(line):
        return False
    if not re.search(r"\w", line) or reader.labels_on(row) or bare_header(line, reader.vocabulary):
        return False
    above = next((index for index in range(row - 1, -1, -1) if reader.lines[index]), None)
    awaits_a_value = above is not None and any(
        label.field and not value and reader.blocks.headings.get(above, (2,))[0] > 1
        for label, value in reader.labels_on(above)
    )
    return not awaits_a_value
