"""The labelled values in an entry's body."""

from __future__ import annotations

import re
from typing import NamedTuple

from promoter.journal.blocks import COMMENT, FENCED, Blocks
from promoter.journal.lines import GARBLED
from promoter.journal.vocabulary import Vocabulary

STATES_A_LESSON = frozenset(
    ("cause", "solution", "rule", "action", "content", "summary", "error", "symptom")
)
ONE_LINE = frozenset(
    """status promoted date updated priority scope source supersedes pattern_key recurrence tags
    signature branch commit""".split()
)
_PREFIX = r"(?P<prefix>[ \t]{0,8}(?:(?:[-*+>]|\d{1,3}[.)])[ \t]{1,4})?)"
_LABELLED = re.compile(_PREFIX + r"(?P<label>[^:：`]{1,48})[:：](?P<value>.*)")
_BOLD_ALONE = re.compile(_PREFIX + r"(?P<label>\*\*[^*:：]{1,40}\*\*)(?: [—–-] |$)(?P<value>.*)")
_FURTHER_LABEL = re.compile(r"(?:\| |(?<=[.。] )|(?<= )(?=\*\*))\*{0,2}([\w -]{2,24})\*{0,2}[:：]")
RULE_LINE = re.compile(r" {0,3}(?:-{3,}|\*{3,}|_{3,})$")


class Label(NamedTuple):
    row: int
    field: str
    written: str
    pattern: str


class Body(NamedTuple):
    """`stray` is the line where a second entry's fields begin without a heading, or 0.

    Reading went up to `stop`. `unread` are the rows on the way that reached no value. `repeats`
    are labels of a field that was filled already, each with the number of lines in its value.
    """

    fields: dict[str, str]
    prose: str
    labels: list[Label]
    statuses: list[str]
    stray: int
    stop: int
    unread: tuple[int, ...] = ()
    repeats: tuple[tuple[Label, int], ...] = ()


class FieldReader:
    def __init__(self, lines: list[str], blocks: Blocks, vocabulary: Vocabulary) -> None:
        self.lines, self.blocks, self.vocabulary = lines, blocks, vocabulary

    def read(self, start: int, stop: int) -> Body:
        values: list[tuple[Label, list[str]]] = []
        labels: list[Label] = []
        seen: set[str] = set()
        prose: list[str] = []
        unread: list[int] = []
        dropped: list[str] = []
        current, field, section, ruled, stray = prose, "", "", False, 0
        for index in range(start, stop):
            line, line_type = self.lines[index], self.blocks.line_types[index]
            if line_type == COMMENT:
                continue
            if line_type == FENCED or not line:
                current.append(line)
                unread += [index] * (current is dropped)
                continue
            if line[0] in "-*_" and RULE_LINE.match(line):
                current, field, section, ruled = dropped, "", "", True
                continue
            found = self.labels_on(index)
            is_heading = index in self.blocks.headings
            if found and (
                is_heading
                or _is_next_bullet(found[0][0], labels)
                or self._starts_field(found[0][0], field, section, seen)
            ):
                if ruled and found[0][0].field in seen and found[0][0].field != "other":
                    stray = index
                    break
                section = found[0][0].field if is_heading else section
                for label, value in found:
                    field, current = label.field, [value]
                    values.append((label, current))
                    if field:
                        labels.append(label)
                        seen.add(field)
                    else:
                        prose.append(line)
                        current = prose
                if field in ONE_LINE and current[0]:
                    current, field = prose, ""
            elif GARBLED not in line or self.lines[index - 1] or not any(current):
                if field == "status" and not any(current):
                    labels[-1] = labels[-1]._replace(row=index, written="")
                current.append(line)
                unread += [index] * (current is dropped)
                if field in ONE_LINE:
                    current, field = prose, ""
        fields, statuses, repeats = self._filled(values)
        return Body(
            fields,
            "\n".join(prose).strip(),
            labels,
            statuses,
            stray,
            stop,
            tuple(unread),
            tuple(repeats),
        )

    def labels_on(self, index: int) -> list[tuple[Label, str]]:
        """Known labels and unknown bold ones, each with the value that follows it."""
        heading = self.blocks.headings.get(index)
        if heading:
            name, _, value = heading[1].replace("：", ":").partition(":")
            return [(Label(index, self.vocabulary.field(name), name, ""), value.strip())]
        line = self.lines[index]
        match = _LABELLED.match(line) or ("**" in line and _BOLD_ALONE.match(line))
        if not match:
            return []
        name, value = match["label"], match["value"]
        if name.startswith(("{", '"', "[{")):
            return []
        field, stars = self.vocabulary.field(name), name.count("**") + name.count("__")
        if not field and not (stars and name.startswith("**") and name.strip("*").count("**") == 0):
            return []
        if stars == 1:
            value = value.replace("**" if "**" in name else "__", "", 1)
        pattern = match["prefix"] + (
            "{}: " if not stars else "**{}**: " if stars > 1 else "**{}:** "
        )
        return self._split(Label(index, field, name.strip(" \t*_"), pattern), value)

    def holds_a_status(self, row: int) -> bool:
        return any(label.field in ("status", "promoted") for label, _ in self.labels_on(row))

    def _split(self, label: Label, value: str) -> list[tuple[Label, str]]:
        found, position = [], 0
        if ":" in value or "：" in value:
            for match in _FURTHER_LABEL.finditer(value):
                field = self.vocabulary.field(match[1])
                is_bold = "**" in match[0]
                if not field or (
                    value.count("`", 0, match.start()) % 2 and "`" in value[match.end() :]
                ):
                    continue
                is_a_column = match[0][0] == "|" and self._is_a_column(
                    label, field, value[match.end() :]
                )
                if is_bold or is_a_column or field in ("rule", "solution"):
                    found.append((label, value[position : match.start()].strip(" \t|·")))
                    label = label._replace(field=field, written=match[1].strip())
                    position = match.end() + 2 * (match[0].count("**") == 1)
        return [*found, (label, value[position:].strip())]

    def _is_a_column(self, before: Label, field: str, rest: str) -> bool:
        """In "run jobs | status: all" the bar is a pipe."""
        is_in_a_lesson = before.field in STATES_A_LESSON
        return not (is_in_a_lesson and field == "status" and not self.vocabulary.status(rest))

    def _starts_field(self, label: Label, field: str, section: str, seen: set[str]) -> bool:
        """Values hold colons too: a pasted "Error: x", or a bold "Option A:" in a list."""
        is_plain = label.pattern.endswith("{}: ")
        if not label.field:
            is_nested = bool(field) and label.pattern[0] in " \t"
            return not is_nested and not (field and field == section)
        if label.field == "status" and is_plain and field == "error":
            return bool(self.vocabulary.status(self.lines[label.row].partition(":")[2]))
        return not (is_plain and field and label.field in seen and label.field != "status")

    def _filled(
        self, values: list[tuple[Label, list[str]]]
    ) -> tuple[dict[str, str], list[str], list[tuple[Label, int]]]:
        fields: dict[str, str] = {}
        statuses, repeats = [], []
        for label, lines in values:
            name, text = label.field, "\n".join(lines).strip()
            is_fenced = text.startswith(("```", "~~~")) and "\n" in text
            unfenced = text.partition("\n")[2] if is_fenced else text
            if name == "status":
                statuses += [text] if text else []
            elif name in ("", "other") or self.vocabulary.is_placeholder(unfenced):
                continue
            elif name == "promoted":
                statuses += [] if text.lower() in ("no", "false", "not yet") else ["promoted"]
            elif fields.setdefault(name, text) != text:
                repeats.append((label, "\n".join(lines).rstrip().count("\n") + 1))
        return fields, statuses, repeats


def _is_next_bullet(label: Label, before: list[Label]) -> bool:
    """A second "- rule: …" is no part of the value above it."""
    return bool(before) and label[1:] == before[0][1:] and label.pattern[0] in "-*+"
