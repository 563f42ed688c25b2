"""Table rows are entries when the columns are labelled like an entry's fields."""

from __future__ import annotations

import re

from promoter.journal.blocks import TEXT
from promoter.journal.fields import STATES_A_LESSON, Body, FieldReader


def rows_between(reader: FieldReader, start: int, stop: int) -> list[tuple[int, Body]]:
    vocabulary, rows = reader.vocabulary, []
    columns: list[str] = []
    for index in range(start, stop):
        line = reader.lines[index]
        if not line.startswith("|") or reader.blocks.line_types[index] != TEXT:
            columns = []
        elif not columns:
            columns = [vocabulary.field(cell[:40]) for cell in _cells(line)]
        elif len(STATES_A_LESSON.intersection(columns)) > 1:
            cells = zip(columns, _cells(line))
            fields = {
                name: cell for name, cell in cells if name and not vocabulary.is_placeholder(cell)
            }
            statuses = [fields.pop("status")] if "status" in fields else []
            if STATES_A_LESSON & fields.keys():
                rows.append((index, Body(fields, "", [], statuses, 0, index + 1)))
    return rows


def header_rows(reader: FieldReader, rows: list[tuple[int, Body]]) -> list[int]:
    """The lines that name the columns of these rows."""
    tops = (row - 2 for row, _ in rows if row > 1)
    return [top for top in tops if re.fullmatch(r"[|:\s-]+", reader.lines[top + 1])]


def _cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:]]
