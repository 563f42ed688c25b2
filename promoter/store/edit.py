"""One file's change. It holds the changed text only, so history keeps nothing else of a file."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import Final, Literal, NamedTuple

from promoter.text.document import Document, Splice, decode, digest, inverse

Role = Literal["note", "target", "journal", "rewritten"]
NOTE: Final = "note"
TARGET: Final = "target"
JOURNAL: Final = "journal"
REWRITTEN: Final = "rewritten"
ABSENT = "absent"


class Edit(NamedTuple):
    """`before` and `after` are fingerprints."""

    path: str
    role: Role
    encoding: str
    before: str
    after: str
    splices: tuple[Splice, ...]

    def reversed(self) -> Edit:
        return self._replace(before=self.after, after=self.before, splices=inverse(self.splices))

    def applied_to(self, data: bytes | None) -> bytes | None:
        if self.after == ABSENT:
            return None
        return decode(data or b"", self.encoding).spliced(self.splices).encode()


def fingerprint(data: bytes | None) -> str:
    return ABSENT if data is None else digest(data)


def edit_of(
    path: str, role: Role, before: Document | None, splices: list[Splice], deletes: bool = False
) -> Edit:
    document = before or Document("")
    after = None if deletes else document.spliced(splices).encode()
    earlier = before.encode() if before else None
    return Edit(
        path, role, document.encoding, fingerprint(earlier), fingerprint(after), tuple(splices)
    )


def edit_between(path: str, role: Role, before: Document | None, after: str | None) -> Edit | None:
    text = before.text if before else ""
    if after == (text if before else None):
        return None
    return edit_of(path, role, before, _line_splices(text, after or ""), deletes=after is None)


def _line_splices(before: str, after: str) -> list[Splice]:
    if not before or not after:
        return [Splice(0, before, after)]
    from difflib import SequenceMatcher

    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    same = _common_length(old, new)
    tail = _common_length(old[same:][::-1], new[same:][::-1])
    splices, position = [], sum(map(len, old[:same]))
    old, new = old[same : len(old) - tail], new[same : len(new) - tail]
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, old, new).get_opcodes():
        removed, added = "".join(old[i1:i2]), "".join(new[j1:j2])
        if tag != "equal":
            splices.append(_trimmed(position, removed, added))
        position += len(removed)
    return splices


def _common_length(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second)))


def _trimmed(position: int, removed: str, added: str) -> Splice:
    """A last line with no newline is the user's, and must stay out of history."""
    kept = _common_length(removed, added)
    return Splice(position + kept, removed[kept:], added[kept:])
