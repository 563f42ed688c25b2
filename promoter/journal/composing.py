"""New entries in the native format, and the marked lines that describe them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from promoter.journal.vocabulary import FIELDS_OF_EVERY_KIND, Kind, Vocabulary
from promoter.refusal import Refusal
from promoter.text.inert import printable
from promoter.text.secrets import masked


class NewEntry(NamedTuple):
    kind: str
    text: str
    fields: dict[str, str]


def next_id(kind: Kind, day: str, journal_texts: Iterable[str]) -> str:
    stem = f"{kind.prefixes[0]}-{day.replace('-', '')}-"
    taken = (int(n) for text in journal_texts for n in re.findall(rf"{stem}(\d{{1,6}})", text))
    return f"{stem}{max(taken, default=0) + 1:03}"


def compose(entry_id: str, new: NewEntry, vocabulary: Vocabulary) -> list[str]:
    """Every value takes one line, so that none can open a fence or pose as a header."""
    kind = vocabulary.kinds[new.kind]
    title = _one_line(new.text)
    fields = {name: _one_line(value) for name, value in new.fields.items() if value.strip()}
    if kind.main and kind.main not in fields:
        fields[kind.main], title = title, ""
    order = dict.fromkeys((*kind.fields, *FIELDS_OF_EVERY_KIND, *fields))
    labelled = [
        f"{vocabulary.label(name, kind)}: {fields[name]}" for name in order if fields.get(name)
    ]
    return [f"## {entry_id} | status:new" + (f" | {title}" if title else ""), *labelled]


def read_marked_lines(text: str, vocabulary: Vocabulary) -> list[NewEntry]:
    """`TASK: text` opens an entry, and `Label: value` lines fill it."""
    markers = {name.upper(): name for name in vocabulary.kinds}
    entries: list[NewEntry] = []
    field = ""
    for number, line in enumerate(text.splitlines(), 1):
        name, colon, value = line.replace("：", ": ", 1).strip().removeprefix("- ").partition(":")
        name, value = name.strip("*"), value.removeprefix("**") if name.count("**") == 1 else value
        # "Error:" under an entry is its field; only "ERROR:" opens another.
        is_marker = name.isupper() or not (entries and vocabulary.field(name))
        if colon and name.upper() in markers and is_marker:
            entries.append(NewEntry(markers[name.upper()], value.strip(), {}))
            field = ""
        elif not line.strip():
            continue
        elif not entries:
            raise Refusal(
                f"Line {number} of the input has no marker; nothing was added",
                f"Start each entry with one of {', '.join(f'{marker}:' for marker in markers)}",
            )
        elif colon and vocabulary.field(name) not in ("", "other", "status", "promoted", field):
            field = vocabulary.field(name)
            entries[-1].fields[field] = f"{entries[-1].fields.get(field, '')} {value}".strip()
        elif field:
            entries[-1].fields[field] += f"\n{line}"
        else:
            entries[-1] = entries[-1]._replace(text=f"{entries[-1].text} {line}")
    return entries


def _one_line(text: str) -> str:
    return " ".join(re.sub("`{3,}", "`", masked(printable(text))).split())
