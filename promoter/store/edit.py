"""One file's change. It holds the changed text, and at most the blocks around that."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from typing import Final, Literal, NamedTuple

from promoter.text.document import Document, Splice, decode, digest, inverse

Role = Literal["note", "target", "journal", "rewritten"]
NOTE: Final = "note"
TARGET: Final = "target"
JOURNAL: Final = "journal"
REWRITTEN: Final = "rewritten"
ABSENT = "absent"


class Stretch(NamedTuple):
    """Text that an edit left alone, and where it stood before."""

    start: int
    text: str


class Edit(NamedTuple):
    """`before` and `after` are fingerprints. History gives a rewrite its `surroundings`."""

    path: str
    role: Role
    encoding: str
    before: str
    after: str
    splices: tuple[Splice, ...]
    surroundings: tuple[Stretch, ...] | None = None

    def reversed(self) -> Edit:
        splices = inverse(self.splices)
        return Edit(self.path, self.role, self.encoding, self.after, self.before, splices)

    def excerpts(self) -> tuple[str, str]:
        """The changed text in its surroundings, before and after."""
        same = (Splice(start, text, text) for start, text in self.surroundings or ())
        pieces = sorted([*self.splices, *same], key=lambda one: (one.start, len(one.old)))
        return "".join(one.old for one in pieces), "".join(one.new for one in pieces)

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
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    offsets = [0, *accumulate(map(len, old))]
    return [
        _trimmed(offsets[i1], "".join(old[i1:i2]), "".join(new[j1:j2]))
        for i1, i2, j1, j2 in _differences(old, new)
    ]


def _differences(old: list[str], new: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """difflib takes quadratic time on many changes, so it gets only what lies between anchors."""
    from difflib import SequenceMatcher

    i = j = 0
    for i_stop, j_stop in (*_anchors(old, new), (len(old), len(new))):
        if old[i:i_stop] != new[j:j_stop]:
            same = _common_length(old[i:i_stop], new[j:j_stop])
            i, j = i + same, j + same
            tail = _common_length(old[i:i_stop][::-1], new[j:j_stop][::-1])
            matcher = SequenceMatcher(None, old[i : i_stop - tail], new[j : j_stop - tail])
            for tag, i1, i2, j1, j2 in matcher.get_opcodes():
                if tag != "equal":
                    yield i + i1, i + i2, j + j1, j + j2
        i, j = i_stop + 1, j_stop + 1


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The rows of the most lines that each side has once, and in the same order."""
    in_old, in_new = Counter(old), Counter(new)
    rows = {line: row for row, line in enumerate(old) if in_old[line] == in_new[line] == 1}
    # By length: the old row on which an ordered run ends soonest. `above` links each run backward.
    ends: list[int] = []
    above: dict[int, tuple[int, int]] = {}
    for new_row, line in enumerate(new):
        if (row := rows.get(line)) is not None:
            length = bisect_left(ends, row)
            ends[length : length + 1] = [row]
            above[row] = ends[length - 1] if length else -1, new_row
    anchors, row = [], ends[-1] if ends else -1
    while row >= 0:
        anchors.append((row, above[row][1]))
        row = above[row][0]
    return anchors[::-1]


def _common_length(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second)))


def _trimmed(position: int, removed: str, added: str) -> Splice:
    """A last line with no newline is the user's, and must stay out of history."""
    kept = _common_length(removed, added)
    return Splice(position + kept, removed[kept:], added[kept:])
