"""The table of kinds, labels and status words, ready for look-up."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any, NamedTuple

CLOSED = ("promoted", "rejected", "retired")
# As in "**Rule for next time**" and "**Root cause analysis**".
_QUALIFIER = r" (?:(?:for|to|going|from now) .*|analysis|used|applied|\d+)$"
FIELDS_OF_EVERY_KIND = ("priority", "scope", "supersedes", "source", "branch", "commit")


class Kind(NamedTuple):
    name: str
    prefixes: list[str]
    file: str
    fields: tuple[str, ...] = ()
    main: str = ""
    needs: tuple[str, ...] = ()
    promote: str = ""
    prime: str = ""
    one_per_branch: bool = False
    stale_days: int = 0
    archive_days: int = 0


class Vocabulary:
    def __init__(self, table: dict[str, Any]) -> None:
        self.table = table
        self.kinds = {name: Kind(name, **row) for name, row in table["kinds"].items()}
        self.kind_by_prefix = {
            prefix.upper(): kind.name for kind in self.kinds.values() for prefix in kind.prefixes
        }
        self._openings = tuple(word.casefold() for word in table["placeholders"]["openings"])
        self._blanks = tuple(word.casefold() for word in table["placeholders"]["words"])
        self._written: dict[str, str] = {}

    @cached_property
    def _fields(self) -> dict[str, str]:
        return _by_word(self.table["labels"])

    @cached_property
    def _statuses(self) -> dict[str, str]:
        return _by_word(self.table["statuses"])

    @cached_property
    def _priorities(self) -> dict[str, str]:
        return _by_word(self.table["priorities"])

    def label(self, field: str, kind: Kind) -> str:
        if field == "cause" and kind.promote != "fix":
            return "Why"
        return str(self.table["labels"][field][0])

    def field(self, label: str) -> str:
        """The field that a label names, however it is decorated; empty if none."""
        if label not in self._written:
            bare = plain(re.split(r"[(（]| / ", label, maxsplit=1)[0]).removeprefix("the ")
            if bare not in self._fields and label.startswith("**"):
                bare = re.sub(_QUALIFIER, "", bare)
            self._written[label] = self._fields.get(bare, "")
        return self._written[label]

    def status(self, written: str) -> str:
        """What is struck out does not count, and "new → rejected" is rejected."""
        if written in self._statuses:
            return self._statuses[written]
        steps = re.split("→|->|=>", re.sub("~~[^~]*~~", "", written[:200]))
        first, last = (_leading(step, self._statuses) for step in (steps[0], steps[-1]))
        return first if first in CLOSED or "(" in steps[0] else last or first

    def is_status(self, text: str) -> bool:
        """Whether the text is a status word and nothing more."""
        return len(text) < 40 and plain(text) in self._statuses

    def priority(self, written: str) -> str:
        if written not in self._priorities:
            self._priorities[written] = _leading(written, self._priorities)
        return self._priorities[written]

    def is_placeholder(self, value: str) -> bool:
        value = value.strip()
        text = value[:80].casefold().lstrip("*_`([（【<-• ")
        if text.startswith(self._openings) or not (text[:1].isalnum() or re.search(r"\w", value)):
            return True
        if text.startswith(self._blanks):
            rest = text[max(len(word) for word in self._blanks if text.startswith(word)) :]
            return rest.lstrip()[:1] in ",.;:!?(*_`)]—–，。：（）】" or rest.startswith(" - ")
        if re.match(r'\[?\{"', value):
            return False
        return value[0] in "<[{" and bool(re.fullmatch(r"[<\[{]+[^<>\[\]{}\n]*[>\]}]+", value))

    def is_heading(self, group: str, text: str) -> bool:
        """Whether a heading ends in one of the words of that group of `headings`."""
        text = " " + plain(re.split("[(（:：]", text, maxsplit=1)[0])
        words = self.table["headings"][group]
        return text.endswith(tuple(f" {word}" if word.isascii() else word for word in words))


def plain(text: str) -> str:
    text = text.casefold()
    return text if text.isalnum() else " ".join(re.findall(r"[^\W_]+", text))


def _by_word(table: dict[str, list[str]]) -> dict[str, str]:
    return {plain(word): meaning for meaning, words in table.items() for word in words}


def _leading(written: str, meanings: dict[str, str]) -> str:
    words = plain(written[:80]).split()
    for count in (3, 2, 1):
        if meaning := meanings.get(" ".join(words[:count])):
            return meaning
    if words and not words[0].isascii():
        return next((meanings[words[0][:n]] for n in (4, 3) if words[0][:n] in meanings), "")
    return ""
