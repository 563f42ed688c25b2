"""The tree of a journal's headings, with the lines that people write in place of one."""

from __future__ import annotations

import re

from promoter.journal.blocks import TEXT
from promoter.journal.fields import STATES_A_LESSON, FieldReader
from promoter.journal.headers import Header, bare_header, read_header
from promoter.journal.vocabulary import Vocabulary
from promoter.text.imperative import states_a_rule
from promoter.text.words import has_cjk

WHAT_NOT_TO_DO = (
    r"(?i)^\W{0,4}(?:anti-?patterns?|don['’]?ts?|do not|never|avoid|what not to do"
    r"|(?:\w+ )?to avoid|(?:never|don['’]?t|do not) do(?: th(?:is|ese))?)\W{0,4}$"
)
_WITHDRAWN = (
    r"(?i)^\W{0,4}(?:rejected|retired|superseded|obsolete|archived|outdated|deprecated(?= \w))"
    r"(?: (?:ideas|rules|lessons|learnings|entries|proposals))?\W{0,4}$"
    r"|(?:^|\()no longer (?:appl\w+|valid|true)\)?$"
)
_BARE_LEVEL = 7


class Section:
    def __init__(self, index: int, level: int, header: Header) -> None:
        self.index, self.level, self.header = index, level, header
        self.own_stop = self.stop = index + 1
        self.children: list[Section] = []

    def walk(self) -> list[Section]:
        return [self, *(section for child in self.children for section in child.walk())]

    def gathers_lessons(self, vocabulary: Vocabulary) -> bool:
        return not self.header.title or vocabulary.is_heading("topics", self.header.title)

    def is_withdrawn(self, vocabulary: Vocabulary) -> bool:
        """Such as "Rejected ideas", or a heading that is struck out."""
        statuses = set(map(vocabulary.status, self.header.tags))
        is_closed = statuses & {"rejected", "retired"} or re.search(_WITHDRAWN, self.header.title)
        return self.level > 1 and not self.header.id and bool(is_closed)

    def is_topic(self, vocabulary: Vocabulary) -> bool:
        title = self.header.title
        if self.gathers_lessons(vocabulary) or re.search(WHAT_NOT_TO_DO, title):
            return True
        is_short = len(title) <= 10 if has_cjk(title) else len(re.findall(r"\w\S*", title)) <= 4
        return is_short and not self.header.date and not states_a_rule(title)


def section_tree(reader: FieldReader, start: int, titles: dict[int, str]) -> Section:
    """`titles` are those that were written apart from their header, by its row."""
    end = len(reader.lines)
    path = [Section(start - 1, 0, Header())]
    for index in range(start, end):
        if index in reader.blocks.headings:
            section = _from_heading(reader, index, path[-1])
        elif "-" in reader.lines[index][:20] and reader.blocks.line_types[index] == TEXT:
            header = bare_header(reader.lines[index], reader.vocabulary)
            header = header or _bold_header(reader, index, path[-1])
            section = Section(index, _BARE_LEVEL, header) if header else None
        else:
            continue
        if not section:
            continue
        if index in titles:
            section.header = section.header._replace(title=titles[index])
        if not path[-1].children:
            path[-1].own_stop = index
        while path[-1].level >= section.level or path[-1].header.id:
            path.pop().stop = index
        path[-1].children.append(section)
        path.append(section)
    path[-1].own_stop = end
    for still_open in path:
        still_open.stop = end
    return path[0]


def _from_heading(reader: FieldReader, index: int, current: Section) -> Section | None:
    level, text = reader.blocks.headings[index]
    if _is_field_heading(reader, index, level, current):
        return None
    header = read_header(text, reader.vocabulary)
    is_part_of_an_entry = current.header.id and level > current.level and not header.id
    return None if is_part_of_an_entry else Section(index, level, header)


def _bold_header(reader: FieldReader, index: int, current: Section) -> Header | None:
    """A bold id may only be a mention, so it needs an entry's fields right below it."""
    lines = reader.lines
    if not lines[index].startswith("**"):
        return None
    is_inside_an_entry = current.header.id and not lines[current.index].startswith("**")
    opens_a_paragraph = index == 0 or _is_a_break(reader, index - 1)
    if is_inside_an_entry or not opens_a_paragraph:
        return None
    header = read_header(lines[index], reader.vocabulary)
    if not header.id:
        return None
    below = range(index + 1, len(lines))
    first = next((row for row in below if lines[row] and not reader.holds_a_status(row)), 0)
    if not first or not reader.labels_on(first):
        return None
    stop = next((row for row in range(first, len(lines)) if _is_a_break(reader, row)), len(lines))
    return header if len(STATES_A_LESSON & reader.read(first, stop).fields.keys()) > 1 else None


def _is_a_break(reader: FieldReader, row: int) -> bool:
    return not reader.lines[row] or row in reader.blocks.headings


def _is_field_heading(reader: FieldReader, index: int, level: int, parent: Section) -> bool:
    ((label, value),) = reader.labels_on(index)
    if not label.field or re.search(r"\d", label.written):
        return False
    if parent.header.id:
        return level > parent.level or parent.level == _BARE_LEVEL
    # Under a dated title "### Fix: x" is a field; under a topic it opens an entry.
    in_dated_entry = bool(parent.header.date) and not parent.is_topic(reader.vocabulary)
    return level > parent.level > 1 and (not value or in_dated_entry)
