from __future__ import annotations

import re
from collections.abc import Container
from typing import NamedTuple

NATIVE = "native"
SELF_IMPROVING = "self-improving-agent"
DOCUMENT = "document"


class Entry(NamedTuple):
    """One record. Its text is masked, and `fields` holds only what is filled.

    `status` is new, open, resolved, promoted, rejected, retired or unknown; `written_status` is
    the journal's own word. `slot` says how the status is, or would be, written on `slot_line`:
    in the `header`, as a `field`, as a `new-field`, or `inline` at the end of a list item.
    `slot_label` is the status label as written, or for a new field the pattern of a line.
    `flaw` says why its text cannot be trusted to be whole, which keeps it from being promoted.
    """

    file: str
    line: int
    id: str
    handle: str
    kind: str
    dialect: str
    title: str
    date: str
    status: str
    written_status: str
    fields: dict[str, str]
    prose: str
    slot: str
    slot_line: int
    slot_label: str
    flaw: str = ""

    @property
    def name(self) -> str:
        return self.id or self.handle

    def first(self, *names: str) -> str:
        for name in names:
            if name in self.fields:
                return self.fields[name]
        return ""

    def superseded_names(self, handles: Container[str]) -> list[str]:
        """Of `ID (HANDLE)` the handle counts, unless an edit has given that entry another."""
        named = names_with_handles(self.first("supersedes"))
        return [handle if handle in handles else name.strip("[]()`*.;") for name, handle in named]

    def text(self) -> str:
        return "\n".join([self.title, *self.fields.values(), self.prose])


def names_with_handles(text: str) -> list[tuple[str, str]]:
    """Reads a list such as `ID (HANDLE), ID`."""
    return re.findall(r"([^\s,]+)(?: \(([0-9a-f]{8})\))?", text)


class Notice(NamedTuple):
    file: str
    line: int
    message: str
