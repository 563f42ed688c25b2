"""List items and tagged lines that may be entries."""

from __future__ import annotations

import re
from typing import NamedTuple

from promoter.journal.blocks import TEXT
from promoter.journal.fields import RULE_LINE, FieldReader
from promoter.journal.headers import Header, read_header

_BULLET = re.compile(r" ?(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?")
_TAGGED = re.compile(r"\[[^\[\]]{1,80}\] |20\d\d-\d\d-\d\d\b")
_BOLD_LEAD = re.compile(r"\*\*([^*]{1,200})\*\*[ :：—–-]{0,4}(.*)", re.DOTALL)
_POINTS_ELSEWHERE = re.compile(
    r"\[[^\]]{1,200}\]\([^)]{1,200}\)(?: [—–-] .*)?$|.{0,12}?\b[\w/.-]{1,100}\.md$"
)


class Item(NamedTuple):
    row: int
    stop: int
    header: Header
    text: str
    is_labelled: bool


def items_between(reader: FieldReader, start: int, stop: int) -> list[Item]:
    lines, line_types = reader.lines, reader.blocks.line_types
    starts = [
        index
        for index in range(start, stop)
        if line_types[index] == TEXT
        and (_BULLET.match(lines[index]) or _TAGGED.match(lines[index]))
    ]
    items = []
    for index, limit in zip(starts, [*starts[1:], stop]):
        end = index + 1
        while end < limit and _continues(lines, end):
            end += 1
        item = _item(reader, index, end)
        if not _is_legend(item, reader):
            items.append(item)
    return items


def _continues(lines: list[str], index: int) -> bool:
    line = lines[index]
    if line and not line.startswith((" ", "\t")):
        return bool(lines[index - 1]) and not RULE_LINE.match(line) and line[0] not in "#<"
    return True


def _item(reader: FieldReader, index: int, stop: int) -> Item:
    first = reader.lines[index]
    bullet = _BULLET.match(first)
    first = first[bullet.end() :] if bullet else first
    header = read_header(first, reader.vocabulary)
    text = "\n".join(
        [
            header.title + ":" * first.endswith(":"),
            *(
                reader.lines[row]
                for row in range(index + 1, stop)
                if not reader.holds_a_status(row)
            ),
        ]
    ).strip()
    text = re.sub(r"^(?:\*\*[ :]{0,2}\*\*[ :—–-]{0,4}|(?:\[[^\[\]]{1,80}\] ){1,3})", "", text)
    lead = _BOLD_LEAD.match(text)
    has_title = bool(lead and lead[2] and not lead[2][0].islower()) or bool(lead and ":" in lead[0])
    title, text = (lead[1].strip(" :："), lead[2]) if lead and has_title else ("", text)
    labels = reader.labels_on(index)
    header = header._replace(title=title)
    return Item(index, stop, header, text, bool(labels and labels[0][0].field))


def _is_legend(item: Item, reader: FieldReader) -> bool:
    vocabulary = reader.vocabulary
    if item.header.is_template or vocabulary.is_placeholder(item.text):
        return True
    term = item.header.title or re.split(r":| [—–=-] ", item.text, maxsplit=1)[0]
    defines_a_word = len(term.split()) <= 2 and (vocabulary.status(term) or vocabulary.field(term))
    is_definition = bool(defines_a_word) and vocabulary.field(term) in ("", "status", "other")
    return is_definition or bool(_POINTS_ELSEWHERE.match(item.text))
