"""New entries in the native format, and the marked lines that describe them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from promoter.journal.literals import TITLE, as_literal
from promoter.journal.vocabulary import FIELDS_OF_EVERY_KIND, Kind, Vocabulary
from promoter.refusal import Refusal
from promoter.text.inert import printable
from promoter.text.secrets import masked

_FENCES = ("```", "~~~")


class NewEntry(NamedTuple):
    kind: str
    text: str
    fields: dict[str, str]
    status: str = "new"


def next_id(kind: Kind, day: str, journal_texts: Iterable[str]) -> str:
    stem = f"{kind.prefixes[0]}-{day.replace('-', '')}-"
    taken = (int(n) for text in journal_texts for n in re.findall(rf"{stem}(\d{{1,6}})", text))
    return f"{stem}{max(taken, default=0) + 1:03}"


def compose(entry_id: str, new: NewEntry, vocabulary: Vocabulary) -> list[str]:
    """Text is written plainly if it reads back the same, and else as an indented block."""
    kind = vocabulary.kinds[new.kind]
    title = _cleaned(new.text)
    fields = {name: _cleaned(value) for name, value in new.fields.items() if value.strip()}
    if kind.main and kind.main not in fields:
        fields[kind.main], title = title, ""
    if kind.needs:  # Its fields hold what it says, and the title only names it.
        title = " ".join(title.split())
    header = f"## {entry_id} | status:{new.status}"
    plain, literal = [f"{header} | {title}"], [header, *as_literal(TITLE, title)]
    lines = _plain_if_safe([], plain, literal, vocabulary) if title else [header]
    for name in dict.fromkeys((*kind.fields, *FIELDS_OF_EVERY_KIND, *fields)):
        if value := fields.get(name):
            label = vocabulary.label(name, kind)
            gap = "\n" if value.startswith(_FENCES) else " "
            plain = f"{label}:{gap}{value}".split("\n")
            lines += _plain_if_safe([header], plain, as_literal(label, value), vocabulary)
    return lines


def _plain_if_safe(
    above: list[str], plain: list[str], literal: list[str], vocabulary: Vocabulary
) -> list[str]:
    from promoter.journal.reader import read_journal

    def read(lines: list[str]) -> object:
        text = "\n".join([*above, *lines, "Tags: a later field"])
        entries, notices = read_journal(text, "", "", vocabulary)
        return entries, [notice.message for notice in notices]

    # What these mean depends on the rest of the journal.
    is_risky = re.search(r"<!--|-->|\n\W{0,8}[A-Za-z]{1,12}-\d|\n##|\n[<=>]{7}", "\n".join(plain))
    return literal if is_risky or read(plain) != read(literal) else plain


def as_marked_lines(text: str, kind: str) -> tuple[str, str]:
    """The folder that a first line `PROJECT: DIR` names, and the rest, opened by its `kind`."""
    text, directory = text.lstrip(), ""
    if text.startswith("PROJECT: "):
        first, _, text = text.partition("\n")
        directory = first.removeprefix("PROJECT: ").rstrip("\r")
    marker = f"{kind.upper()}:" if kind else ""
    return directory, text if text.startswith(marker) else marker + text


def read_marked_lines(text: str, vocabulary: Vocabulary) -> list[NewEntry]:
    """`TASK: text` opens an entry, and `Label: value` lines fill it. A fence is only text."""
    markers = {name.upper(): name for name in vocabulary.kinds}
    entries: list[tuple[str, dict[str, list[str]]]] = []
    current: list[str] = []
    field, lines = "", text.splitlines()
    fences = [number for number, line in enumerate(lines, 1) if line.count("```") == 1]
    fenced = {n for start, end in zip(fences[::2], fences[1::2]) for n in range(start + 1, end)}
    for number, line in enumerate(lines, 1):
        name, value = ("", "") if number in fenced else _label_and_value(line)
        # "Error:" under an entry is its field; only "ERROR:" opens another.
        if name.upper() in markers and (name.isupper() or not (entries and vocabulary.field(name))):
            field, current = "", [value]
            entries.append((markers[name.upper()], {field: current}))
        elif not entries and line.strip():
            raise Refusal(
                f"Line {number} of the input has no marker; nothing was added",
                f"Start each entry with one of {', '.join(f'{marker}:' for marker in markers)}",
            )
        elif name and vocabulary.field(name) not in ("", "other", "status", "promoted", field):
            field = vocabulary.field(name)
            current = entries[-1][1].setdefault(field, [])
            current.append(value)
        else:
            current.append(line)
    return [_new_entry(kind, parts) for kind, parts in entries]


def _label_and_value(line: str) -> tuple[str, str]:
    name, colon, value = line.replace("：", ": ", 1).strip().removeprefix("- ").partition(":")
    if not colon:
        return "", ""
    return name.strip("*"), (value.removeprefix("**") if name.count("**") == 1 else value).strip()


def _new_entry(kind: str, parts: dict[str, list[str]]) -> NewEntry:
    fields = {name: "\n".join(lines).strip() for name, lines in parts.items()}
    return NewEntry(kind, fields.pop(""), fields)


def _cleaned(text: str) -> str:
    lines = masked(printable("\n".join(text.splitlines()))).split("\n")
    return "\n".join(line.rstrip() for line in lines).strip()
