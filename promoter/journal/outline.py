"""Decides which stretches of a journal are entries."""

from __future__ import annotations

import re
from typing import NamedTuple

from promoter.journal.blocks import TEXT
from promoter.journal.fields import STATES_A_LESSON, Body, FieldReader
from promoter.journal.headers import Header, bare_header, read_header
from promoter.journal.lists import Item, items_between
from promoter.journal.tables import rows_between
from promoter.journal.vocabulary import plain
from promoter.text.mood import is_imperative, states_a_rule
from promoter.text.words import has_cjk

_BARE_LEVEL = 7
_WHAT_NOT_TO_DO = (
    r"(?i)^\W{0,4}(?:anti-?patterns?|don'?ts|what not to do|(?:\w+ )?to avoid|never do)\W{0,4}$"
)
_THE_JOURNAL = r"(?i)entry|entries|record|log|journal|status|file|条目|记录"
_KEEPING_THE_JOURNAL = (
    r"(?i)^(?:how to use|(?:template|format) for)\b|\breview this file\b"
    r"|\b(?:add|append|log|record) (?:it|them|(?:an? |new )+entr\w+) (?:here|below)"
)


class Record(NamedTuple):
    """`item_text` is set for an entry that is a list item, which has no heading of its own."""

    row: int
    header: Header
    body: Body
    item_text: str | None = None


class _Section:
    def __init__(self, index: int, level: int, header: Header) -> None:
        self.index, self.level, self.header = index, level, header
        self.own_stop = self.stop = index + 1
        self.children: list[_Section] = []

    def walk(self) -> list[_Section]:
        return [self, *(section for child in self.children for section in child.walk())]


class Outline:
    def __init__(self, reader: FieldReader) -> None:
        self.reader, self.lines, self.vocabulary = reader, reader.lines, reader.vocabulary
        self.records: list[Record] = []
        self.problems: list[tuple[int, str]] = []
        root = self._sections()
        self.uses_ids = any(s.header.id and not s.header.is_template for s in root.walk())
        self._visit(root)

    def _sections(self) -> _Section:
        blocks = self.reader.blocks
        start = 0
        if self.lines[0] == "---" and "---" in self.lines[2:40] and ":" in self.lines[1]:
            closing = self.lines.index("---", 2)
            is_entry = any(bare_header(line, self.vocabulary) for line in self.lines[:closing])
            start = 0 if is_entry or self.lines[1].startswith("#") else closing + 1
        path = [_Section(start - 1, 0, Header())]
        for index in range(start, len(self.lines)):
            line = self.lines[index]
            if index in blocks.headings:
                level, text = blocks.headings[index]
                if self._is_field_heading(path[-1], level, text):
                    continue
                header = read_header(text, self.vocabulary)
                if path[-1].header.id and level > path[-1].level and not header.id:
                    continue
            elif "-" in line[:20] and blocks.sorts[index] == TEXT:
                bare = bare_header(line, self.vocabulary)
                if not bare:
                    continue
                level, header = _BARE_LEVEL, bare
            else:
                continue
            if not path[-1].children:
                path[-1].own_stop = index
            while path[-1].level >= level or path[-1].header.id:
                path.pop().stop = index
            section = _Section(index, level, header)
            path[-1].children.append(section)
            path.append(section)
        path[-1].own_stop = len(self.lines)
        for section in path:
            section.stop = len(self.lines)
        return path[0]

    def _is_field_heading(self, parent: _Section, level: int, text: str) -> bool:
        name, _, value = text.replace("：", ":").partition(":")
        if not self.vocabulary.field(name) or re.search(r"\d", name):
            return False
        if parent.header.id:
            return level > parent.level or parent.level == _BARE_LEVEL
        # Under a dated title "### Fix: x" is a field; under a topic it opens an entry.
        in_dated_entry = bool(parent.header.date) and not self._is_topic(parent)
        return level > parent.level > 1 and (not value.strip() or in_dated_entry)

    def _visit(self, section: _Section) -> None:
        header = section.header
        if header.is_template:
            return
        body = self.reader.read(section.index + 1, section.own_stop)
        if header.id:
            self.records.append(Record(section.index, header, body))
        elif self._is_meta(section, body):
            for child in section.children:
                if any(inner.header.id or inner.header.date for inner in child.walk()):
                    self._visit(child)
        elif self._owns_its_children(section, body):
            whole = self.reader.read(section.index + 1, section.stop)
            self._add_labelled(section, whole, section.stop, is_heading=True)
        else:
            self._read_own_text(section, body)
            for child in section.children:
                if re.search(_WHAT_NOT_TO_DO, header.title):
                    child.header = child.header._replace(title=_avoided(child.header.title))
                self._visit(child)

    def _is_meta(self, section: _Section, body: Body) -> bool:
        """Whether the section is about the journal itself."""
        title = section.header.title
        if section.level < 2 or section.header.date or is_imperative(title):
            return False
        if not _is_labelled(body) and re.search(
            _KEEPING_THE_JOURNAL, f"{title} {body.prose[:600]}"
        ):
            return not section.children
        if len(title.split()) > 3 or not self.vocabulary.is_heading("meta", title):
            return False
        is_the_word_alone = plain(title) in self.vocabulary.table["headings"]["meta"]
        return (
            is_the_word_alone
            or len(plain(title).split()) == 1
            or bool(re.search(_THE_JOURNAL, title))
        )

    def _owns_its_children(self, section: _Section, body: Body) -> bool:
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
        return _is_labelled(body) or (bool(section.header.date) and not self._is_topic(section))

    def _read_own_text(self, section: _Section, body: Body) -> None:
        header = section.header
        is_heading = section.level > 1 or (section.level == 1 and bool(header.date))
        items = items_between(self.reader, section.index + 1, section.own_stop)
        if self.uses_ids:
            items = [item for item in items if item.header.id]
        rows = (
            [] if self.uses_ids else rows_between(self.reader, section.index + 1, section.own_stop)
        )
        if rows and not _is_labelled(body) and (not is_heading or self._is_topic(section)):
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
        elif is_heading and not section.children and self._stands_alone(header, body):
            self.records.append(Record(section.index, header, body))
        elif self._looks_like_lost_entries(section, body):
            first = self._first_written_line(section)
            self.problems.append((first, "this text belongs to no entry and is not read"))

    def _add_labelled(self, section: _Section, body: Body, stop: int, is_heading: bool) -> None:
        """One entry, or one for each time that the opening label comes round again."""
        starts = [label.row for label in body.labels if label[1:] == body.labels[0][1:]]
        bodies = [self.reader.read(*span) for span in zip(starts, [*starts[1:], stop])]
        comes_round = len(starts) > 1 and all(
            len(STATES_A_LESSON & part.fields.keys()) > 1 for part in bodies
        )
        if is_heading and not comes_round:
            self.records.append(Record(section.index, section.header, body))
        else:
            header = Header(date=section.header.date)
            self.records += [Record(i, header, part, "") for i, part in zip(starts, bodies)]

    def _item_record(self, item: Item, parent: Header) -> Record:
        header = item.header._replace(date=item.header.date or parent.date)
        text = _avoided(item.text) if re.search(_WHAT_NOT_TO_DO, parent.title) else item.text
        return Record(item.row, header, self.reader.read(item.row, item.stop), text)

    def _lists_lessons(self, section: _Section, items: list[Item], body: Body) -> bool:
        """Whether the items are lessons each, and not the parts of one."""
        if not items or section.header.is_numbered:
            return False
        if all(item.header.id or item.header.date for item in items):
            return True
        if _is_labelled(body):
            inside = sum(item.stop - item.row for item in items if not item.is_labelled)
            written = sum(map(bool, self.lines[section.index + 1 : section.own_stop]))
            return inside >= written
        if self._is_topic(section):
            return self._is_a_list_of_its_own(section, items)
        if section.header.date or states_a_rule(section.header.title) or len(items) < 2:
            return False
        is_all_list = not any(self.lines[section.index + 1 : items[0].row])
        return is_all_list and all(item.header.title or states_a_rule(item.text) for item in items)

    def _is_a_list_of_its_own(self, section: _Section, items: list[Item]) -> bool:
        """Facts and steps under a sentence, or under a subheading, are only its details."""
        first = self._first_written_line(section)
        is_gathering = not section.header.title or self.vocabulary.is_heading(
            "topics", section.header.title
        )
        if items[0].row == first and (is_gathering or section.level < 3):
            return True
        return items[0].row <= first + 2 and 2 * sum(
            states_a_rule(item.text) or states_a_rule(item.header.title) for item in items
        ) >= len(items)

    def _first_written_line(self, section: _Section) -> int:
        return next(i for i in range(section.index + 1, section.own_stop) if self.lines[i])

    def _is_topic(self, section: _Section) -> bool:
        title = section.header.title
        if (
            not title
            or self.vocabulary.is_heading("topics", title)
            or re.search(_WHAT_NOT_TO_DO, title)
        ):
            return True
        is_short = len(title) <= 10 if has_cjk(title) else len(re.findall(r"\w\S*", title)) <= 4
        return is_short and not section.header.date and not states_a_rule(title)

    def _stands_alone(self, header: Header, body: Body) -> bool:
        if self.uses_ids and not header.date:
            return False
        text = body.prose or "\n".join(body.fields.values())
        if self.vocabulary.is_placeholder(text) or re.fullmatch(r"[_*(（].{0,80}[_*)）]", text):
            return is_imperative(header.title) or bool(header.date and header.title and not text)
        return not text.startswith("|") or bool(header.date)

    def _looks_like_lost_entries(self, section: _Section, body: Body) -> bool:
        if section.level > 1 and not section.children:
            return len(body.prose) > 40
        return body.prose.count("\n|") > 2 or (not section.children and len(body.prose) > 400)


def _avoided(text: str) -> str:
    """Under "Anti-patterns", "Store tokens in cookies" is a warning and not advice."""
    is_negative = re.search(r"(?i)\b(?:never|not|avoid|instead)\b|n't", text)
    return f"Avoid: {text}" if is_imperative(text) and not is_negative else text


def _is_labelled(body: Body) -> bool:
    return any(label.field in STATES_A_LESSON for label in body.labels)
