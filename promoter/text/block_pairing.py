"""Finds the same block in two versions of a text, among the blocks that share a parent."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

# How many changed neighbours a changed block is compared with. It keeps the time linear.
_NEIGHBOURS = 12
_ALIKE = 0.5
_LATER_STEP = r"\s*(?!1[.)])\d"


@dataclass(eq=False)
class Piece:
    """A block with its text, or one `line` of a block. `gap` is the blank lines above it."""

    kind: str
    own: list[str]
    gap: list[str] = field(default_factory=list)
    children: list[Piece] = field(default_factory=list)
    level: int = 0

    @cached_property
    def head(self) -> tuple[str, ...]:
        return bare(self.own)

    @cached_property
    def said(self) -> tuple[str, ...]:
        """Its own lines without a step's number, which changes when a step is put in above."""
        if self.kind != "item" or not self.own:
            return self.head
        return (re.sub(r"^(\s*)\d+(?=[.)])", r"\g<1>1", self.head[0]), *self.head[1:])

    @cached_property
    def whole(self) -> tuple[str, ...]:
        """Its lines and its children's, without the gaps."""
        return (*self.said, *(line for child in self.children for line in child.whole))

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", " ".join(self.head).lower()))


Pairs = dict[Piece, Piece]


def bare(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(line.rstrip("\r\n") for line in lines)


def earlier_versions(base: Sequence[Piece], side: Sequence[Piece]) -> Pairs:
    """For each piece of `side` that is not new, what it was in `base`."""
    pairs: Pairs = {}
    above, below = (_neighbours(base[::step], side[::step]) for step in (1, -1))
    # Neighbours tell equal blocks apart.
    keys: list[Callable[[Piece], Hashable]] = [
        lambda one: (one.whole, above[one], below[one]),
        lambda one: (one.whole, above[one]),
        lambda one: (one.whole, below[one]),
        lambda one: one.whole,
        lambda one: one.said,
    ]
    for key in keys:
        _pair_by(key, base, side, pairs)
    _pair_edited(base, side, pairs)
    return pairs


def added_by_both(ours: Sequence[Piece], theirs: Sequence[Piece], old: Pairs) -> Pairs:
    """For each new piece of theirs that we added too, ours. `old` has those that are not new."""
    context = {**_contexts(ours, old), **_contexts(theirs, old)}
    mine, other = ([one for one in side if one not in old] for side in (ours, theirs))
    pairs: Pairs = {}
    _pair_by(lambda one: (context[one], one.whole), mine, other, pairs)
    mine = [one for one in mine if one.kind != "entry"]
    _pair_by(lambda one: (context[one], one.head), mine, other, pairs)
    longer = dict(pairs)
    _pair_by(lambda one: (context[one], one.head[0]), mine, other, longer)
    for one, twin in longer.items():
        if one.kind == "front_matter" or all(a == b for a, b in zip(one.head, twin.head)):
            pairs[one] = twin
    return pairs


def _contexts(side: Sequence[Piece], old: Pairs) -> dict[Piece, Hashable]:
    """A fence, a numbered step and a list under a new paragraph depend on what is above."""
    contexts: dict[Piece, Hashable] = {}
    for above, one in zip([None, *side], side):
        contexts[one] = None
        if above and one.kind in ("code", "rule", "line", "table"):
            contexts[one] = old.get(above, above).head if above.kind != "item" else above.head[0]
        elif above and one.kind == "item" and re.match(_LATER_STEP, one.head[0]):
            contexts[one] = old.get(above, above).head
        elif (
            above and one.kind == "item" == above.kind and not re.match(_LATER_STEP, above.head[0])
        ):
            contexts[one] = contexts[above]
        elif above and one.kind == "item" and above.kind == "paragraph" and above not in old:
            contexts[one] = above.head
    return contexts


def _neighbours(*sides: Sequence[Piece]) -> dict[Piece, Hashable]:
    return {one: other and other.said for side in sides for other, one in zip([None, *side], side)}


def _pair_by(
    key: Callable[[Piece], Hashable], first: Sequence[Piece], second: Sequence[Piece], pairs: Pairs
) -> None:
    taken = set(pairs.values())
    free: dict[Hashable, deque[Piece]] = {}
    for one in first:
        if one not in taken:
            free.setdefault((one.kind, key(one)), deque()).append(one)
    for one in second if free else ():
        if one not in pairs and (equal := free.get((one.kind, key(one)))):
            pairs[one] = equal.popleft()


def _pair_edited(base: Sequence[Piece], side: Sequence[Piece], pairs: Pairs) -> None:
    """An edited block stands where the old one stood, and is much like it."""
    taken = set(pairs.values())
    gone: dict[Piece | None, list[Piece]] = {}
    new: dict[Piece | None, list[Piece]] = {}
    anchor = None
    for one in base:
        anchor = one if one in taken else anchor
        gone.setdefault(anchor, []).extend([] if one in taken else [one])
    anchor = None
    for one in side:
        anchor = pairs.get(one, anchor)
        new.setdefault(anchor, []).extend([] if one in pairs else [one])
    for anchor, olds in gone.items():
        news = new.get(anchor, [])
        scored = [
            (likeness, old, one)
            for index, old in enumerate(olds)
            for one in news[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS]
            if (likeness := _likeness(old, one)) >= _ALIKE
        ]
        # Sections often repeat bullets, so where two fit, nothing tells which was renamed.
        fits = Counter(piece for _, *both in scored for piece in both if piece.kind == "section")
        for _, old, one in sorted(scored, key=lambda found: -found[0]):
            if old not in taken and one not in pairs and max(fits[old], fits[one]) < 2:
                pairs[one] = old
                taken.add(old)


def _likeness(old: Piece, new: Piece) -> float:
    if (old.kind, old.level) != (new.kind, new.level) or old.kind == "line":
        return 0
    if old.kind == "front_matter":
        return 1
    old_body, new_body = ({*one.whole[len(one.head) :]} for one in (old, new))
    if old.kind == "entry":
        # Entries of one template are all alike.
        return float(bool(old_body) and old_body == new_body)
    if old.kind == "section":
        return _overlap(old_body, new_body)
    lines, others = {*old.head}, {*new.head}
    has_grown = old.kind != "code" and (lines <= others or others <= lines)
    return max(_overlap(old.words, new.words), _overlap(old_body, new_body), has_grown * 0.9)


def _overlap(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second) or 1)
