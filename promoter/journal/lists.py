"""List items and tagged lines that may be entries."""

from __future__ import annotations

import re
from typing import NamedTuple

from promoter.journal.blocks import TEXT
from promoter.journal.fields import ONE_LINE, RULE_LINE, FieldReader
from promoter.journal.headers import Header, read_header
from promoter.journal.vocabulary import Vocabulary, plain
from promoter.text.imperative import states_a_rule

_BULLET = re.compile(r" ?(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\] )?")
_TAGGED = re.compile(r"\[[^\[\]]{1,80}\] |20\d\d-\d\d-\d\d\b")
_BOLD_LEAD = re.compile(r"\*\*([^*]{1,200})\*\*[ :：—–-]{0,4}(.*)", re.DOTALL)
_POINTS_ELSEWHERE = re.compile(
    r"\[[^\]]{1,200}\]\([^)]{1,200}\)(?: [—–-] .*)?$|.{0,12}?\b[\w/.-]{1,100}\.md$"
)
_UPKEEP = re.compile(
    r"(?i)\b(?:keep|prune|trim|curate|review|re-?read|read|update) this (?:file|journal|napkin)\b"
)


class Item(NamedTuple):
    row: int
    stop: int
    header: Header
    text: str
    is_labelled: bool


def items_between(reader: FieldReader, start: int, stop: int) -> tuple[list[Item], list[Item]]:
    """The items that may be entries, and those that are only about the journal."""
    lines, line_types = reader.lines, reader.blocks.line_types
    starts = [
        index
        for index in range(start, stop)
        if line_types[index] == TEXT
        and (_BULLET.match(lines[index]) or _TAGGED.match(lines[index]))
    ]
    items: list[Item] = []
    legends: list[Item] = []
    for index, limit in zip(starts, [*starts[1:], stop]):
        end = index + 1
        while end < limit and _continues(lines, end):
            end += 1
        item = _item(reader, index, end)
        (legends if _is_legend(item, reader) else items).append(item)
    return items, legends


def is_byline(line: str, vocabulary: Vocabulary) -> bool:
    """Such as "Created: 2026-03-01" or "Author: Kim"."""
    label, colon, value = line[:300].replace("：", ":").partition(":")
    field = vocabulary.field(label[:48]) if colon else ""
    is_known = field in ONE_LINE or plain(label) in vocabulary.table["headings"]["bylines"]
    return bool(colon) and is_known and not states_a_rule(value.strip("* "))


def _continues(lines: list[str], index: int) -> bool:
    line = lines[index]
    if line and not line.startswith((" ", "\t")):
        return bool(lines[index - 1]) and not RULE_LINE.match(line) and line[0] not in "#<"
    return True


def _item(reader: FieldReader, index: int, stop: int) -> Item:
    first = reader.lines[index]
    bullet = _BULLET.match(first)
    first = first[bullet.end() :] if bullet else first
    first = re.sub(r"^\*\*(\[20\d\d-\d\d-\d\d\]) ?(?=[^*])", r"\1 **", first)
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
    first = reader.lines[item.row]
    is_one_line = not any(reader.lines[item.row + 1 : item.stop])
    if is_one_line and (is_byline(first, vocabulary) or _UPKEEP.search(first)):
        return True
    term, *meaning = re.split(r":| [—–=-] ", item.text, maxsplit=1)
    term, meaning = (item.header.title, [item.text]) if item.header.title else (term, meaning)
    is_a_word = vocabulary.is_status(term) or vocabulary.field(term[:48]) in ("status", "other")
    is_definition = is_a_word and not states_a_rule("".join(meaning).strip())
    return is_definition or bool(_POINTS_ELSEWHERE.match(item.text))
