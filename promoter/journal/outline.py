"""Decides which stretches of a journal are entries."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from typing import NamedTuple

from promoter.journal.documents import after_front_matter, document_header
from promoter.journal.fields import STATES_A_LESSON, Body, FieldReader
from promoter.journal.headers import Header
from promoter.journal.lists import Item, items_between
from promoter.journal.sections import WHAT_NOT_TO_DO, Section, section_tree
from promoter.journal.tables import header_rows, rows_between
from promoter.journal.titles import take_plain_titles
from promoter.journal.vocabulary import plain
from promoter.text.imperative import is_imperative, states_a_rule

_THE_JOURNAL = r"(?i)entry|entries|record|log|journal|status|file|条目|记录"
KEEPING_THE_JOURNAL = (
    r"(?i)^(?:how to use|(?:template|format) for)\b|\breview this file\b"
    r"|\b(?:add|append|log|record) (?:it|them|(?:an? |new )+entr\w+) (?:here|below)"
)


class Record(NamedTuple):
    """`item_text` is set for an entry that is a list item, which has no heading of its own."""

    row: int
    header: Header
    body: Body
    item_text: str | None = None


class Outline:
    """`boilerplate` has the spans of rows that are known to hold no lesson."""

    def __init__(self, reader: FieldReader, titles: dict[int, str]) -> None:
        self.reader, self.lines, self.vocabulary = reader, reader.lines, reader.vocabulary
        start = after_front_matter(reader)
        self.records: list[Record] = []
        self.boilerplate = [(0, start)]
        root = section_tree(reader, start, {**take_plain_titles(reader, start), **titles})
        self.uses_ids = any(s.header.id and not s.header.is_template for s in root.walk())
        top = root.children[0] if root.children and root.children[0].level == 1 else None
        self.introduction = range(top.index, top.own_stop) if top else range(0)
        if not self.uses_ids and (document := document_header(reader, start)):
            row, header = document
            self.boilerplate.append((row, len(self.lines) if header.is_template else row))
            body = reader.read(row + 1, len(self.lines))
            self.records += [] if header.is_template else [Record(row, header, body)]
        else:
            self._visit(root)

    def _visit(self, section: Section) -> None:
        first = len(self.records)
        self._read_section(section)
        if section.is_withdrawn(self.vocabulary):
            self.records[first:] = map(_withdrawn, self.records[first:])

    def _read_section(self, section: Section) -> None:
        header = section.header
        body = self.reader.read(section.index + 1, section.own_stop)
        if header.id and not header.is_template:
            self.records.append(Record(section.index, header, body))
        elif header.is_template or self._is_meta(section, body):
            self.boilerplate.append((section.index, section.own_stop))
            for child in section.children:
                if any(inner.header.id or inner.header.date for inner in child.walk()):
                    self._visit(child)
                else:
                    self.boilerplate.append((child.index, child.stop))
        elif self._owns_its_children(section, body):
            whole = self.reader.read(section.index + 1, section.stop)
            self._add_labelled(section, whole, section.stop, is_heading=True)
        else:
            self._read_own_text(section, body)
            for child in section.children:
                if re.search(WHAT_NOT_TO_DO, header.title):
                    child.header = child.header._replace(title=_avoided(child.header.title))
                self._visit(child)

    def _is_meta(self, section: Section, body: Body) -> bool:
        """Whether the section is about the journal itself."""
        title = section.header.title
        if section.level < 2 or section.header.date or is_imperative(title):
            return False
        if not _is_labelled(body) and re.search(KEEPING_THE_JOURNAL, f"{title} {body.prose[:600]}"):
            return not section.children
        if len(title.split()) > 3 or not self.vocabulary.is_heading("meta", title):
            return False
        is_the_word_alone = plain(title) in self.vocabulary.table["headings"]["meta"]
        return (
            is_the_word_alone
            or len(plain(title).split()) == 1
            or bool(re.search(_THE_JOURNAL, title))
        )

    def _owns_its_children(self, section: Section, body: Body) -> bool:
        if not section.children or section.level < 2:
            return False
        inner = section.walk()[1:]
        if any(s.header.id or s.header.date for s in inner):
            return False
        # With "### Problem" or "### Solution" among them, the subheadings are one entry's parts.
        if any(label.row in self.reader.blocks.headings for label in body.labels):
            return True
        if any(s.header.is_numbered for s in inner):
            return False
        if any(self.vocabulary.field(s.header.title) == "solution" for s in section.children):
            return True
        if any(_is_labelled(self.reader.read(s.index + 1, s.own_stop)) for s in inner):
            return False
        return _is_labelled(body) or (
            bool(section.header.date) and not section.is_topic(self.vocabulary)
        )

    def _read_own_text(self, section: Section, body: Body) -> None:
        header = section.header
        is_heading = section.level > 1 or (section.level == 1 and bool(header.date))
        items, legends = items_between(self.reader, section.index + 1, section.own_stop)
        self.boilerplate += [(legend.row, legend.stop) for legend in legends]
        if self.uses_ids:
            items = [item for item in items if item.header.id]
        rows = (
            [] if self.uses_ids else rows_between(self.reader, section.index + 1, section.own_stop)
        )
        if (
            rows
            and not _is_labelled(body)
            and (not is_heading or section.is_topic(self.vocabulary))
        ):
            self.boilerplate += [(row, row + 1) for row in header_rows(self.reader, rows)]
            self.records += [
                Record(row, Header(date=header.date), cells, "") for row, cells in rows
            ]
            self.records += [self._item_record(item, header) for item in items]
        elif _is_labelled(body) and not self._lists_lessons(section, items, body):
            is_whole_file = not (self.uses_ids or section.children)
            if is_heading or (is_whole_file and STATES_A_LESSON & body.fields.keys()):
                self._add_labelled(section, body, section.own_stop, is_heading)
        elif items and (not is_heading or self._lists_lessons(section, items, body)):
            self.records += [self._item_record(item, header) for item in items]
        elif (
            legends
            and self._holds_only(section, legends)
            and not (header.date or states_a_rule(header.title))
        ):
            return
        elif is_heading and not section.children and self._stands_alone(header, body):
            self.records.append(Record(section.index, header, body))

    def _holds_only(self, section: Section, items: list[Item]) -> bool:
        inside = sum(bool(self.lines[row]) for item in items for row in range(item.row, item.stop))
        return inside >= sum(map(bool, self.lines[section.index + 1 : section.own_stop]))

    def _add_labelled(self, section: Section, body: Body, stop: int, is_heading: bool) -> None:
        """One entry, or one for each time that the opening label comes round again."""
        starts = [label.row for label in body.labels if label[1:] == body.labels[0][1:]]
        spans = zip(starts, [*starts[1:], stop]) if len(starts) > 1 or not is_heading else ()
        bodies = [self.reader.read(*span) for span in spans]
        comes_round = len(starts) > 1 and all(
            len(STATES_A_LESSON & part.fields.keys()) > 1 for part in bodies
        )
        if is_heading and not comes_round:
            self.records.append(Record(section.index, section.header, body))
        else:
            header = Header(date=section.header.date, tags=section.header.tags)
            self.records += [Record(i, header, part, "") for i, part in zip(starts, bodies)]

    def _item_record(self, item: Item, parent: Header) -> Record:
        header = item.header._replace(date=item.header.date or parent.date)
        text = _avoided(item.text) if re.search(WHAT_NOT_TO_DO, parent.title) else item.text
        return Record(item.row, header, self.reader.read(item.row, item.stop), text)

    def _lists_lessons(self, section: Section, items: list[Item], body: Body) -> bool:
        """Whether the items are lessons each, and not the parts of one."""
        if not items or section.header.is_numbered:
            return False
        if all(item.header.id or item.header.date for item in items):
            return True
        if _is_labelled(body):
            return self._labels_belong_to_items(section, items)
        if self._titles_are_labels(section, items):
            return False
        if section.is_topic(self.vocabulary):
            return self._is_a_list_of_its_own(section, items)
        if section.header.date or states_a_rule(section.header.title) or len(items) < 2:
            return False
        is_all_list = not any(self.lines[section.index + 1 : items[0].row])
        return is_all_list and all(item.header.title or states_a_rule(item.text) for item in items)

    def _labels_belong_to_items(self, section: Section, items: list[Item]) -> bool:
        if not self._holds_only(section, items):
            return False
        labelled = sum(item.is_labelled for item in items)
        is_mostly_plain = not items[0].is_labelled and 2 * labelled < len(items)
        return not labelled or (is_mostly_plain and section.is_topic(self.vocabulary))

    def _titles_are_labels(self, section: Section, items: list[Item]) -> bool:
        """Bold words that come again under other headings are labels that we do not know."""
        titles = {item.header.title for item in items}
        if (
            len(titles) < max(len(items), 2)
            or "" in titles
            or section.gathers_lessons(self.vocabulary)
        ):
            return False
        return 2 * sum(self._bold_words[title] > 1 for title in titles) > len(titles)

    @cached_property
    def _bold_words(self) -> Counter[str]:
        rows = (row for row, line in enumerate(self.lines) if "**" in line)
        return Counter(label.written for row in rows for label, _ in self.reader.labels_on(row))

    def _is_a_list_of_its_own(self, section: Section, items: list[Item]) -> bool:
        """Facts and steps under a sentence, or under a subheading, are only its details."""
        first = self._first_written_line(section)
        if items[0].row == first and (
            section.gathers_lessons(self.vocabulary) or section.level < 3
        ):
            return True
        return items[0].row <= first + 2 and 2 * sum(
            states_a_rule(item.text) or states_a_rule(item.header.title) for item in items
        ) >= len(items)

    def _first_written_line(self, section: Section) -> int:
        return next(i for i in range(section.index + 1, section.own_stop) if self.lines[i])

    def _stands_alone(self, header: Header, body: Body) -> bool:
        if self.uses_ids and not header.date:
            return False
        text = body.prose or "\n".join(body.fields.values())
        if self.vocabulary.is_placeholder(text) or re.fullmatch(r"[_*(（].{0,80}[_*)）]", text):
            return is_imperative(header.title) or bool(header.date and header.title and not text)
        return not text.startswith("|") or bool(header.date)


def _withdrawn(record: Record) -> Record:
    """An entry that states a status of its own keeps it."""
    if record.header.status or record.header.tags or record.body.statuses:
        return record
    return record._replace(header=record.header._replace(tags=("retired",)))


def _avoided(text: str) -> str:
    """Under "Anti-patterns", "Store tokens in cookies" is a warning and not advice."""
    is_negative = re.search(r"(?i)\b(?:never|not|avoid|instead)\b|n't", text)
    return f"Avoid: {text}" if is_imperative(text) and not is_negative else text


def _is_labelled(body: Body) -> bool:
    return any(label.field in STATES_A_LESSON for label in body.labels)
