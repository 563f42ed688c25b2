"""A three-way merge of Markdown, by blocks under their headings. It loads mistune."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from promoter.text.block_pairing import Pairs, Piece, added_by_both, bare, earlier_versions
from promoter.text.blocks import BLANK, Block, read_blocks, split_lines
from promoter.text.document import BOM, line_ending


class Doubt(NamedTuple):
    """Both sides changed one block, and both are kept. A side that removed it is empty."""

    ours: str
    theirs: str


class Merged(NamedTuple):
    text: str
    doubts: tuple[Doubt, ...] = ()

    @property
    def in_doubt(self) -> bool:
        return bool(self.doubts)


def merge_blocks(
    base: str, ours: str, theirs: str, is_entry: Callable[[str], bool] = lambda heading: False
) -> Merged:
    """Makes in `ours` the changes that lead from `base` to `theirs`.

    Every other byte of `ours` stays, and what arrives takes its line endings. Where both added
    at one place, theirs comes first. `is_entry` is given each heading's line: such a heading
    and all under it is one block, which stays whole if one side changed it and one removed it.
    """
    old, mine, other = (split_lines(text) for text in (base, ours, theirs))
    if bare(other) in (bare(old), bare(mine)):
        return Merged(ours)
    eol = line_ending(ours if len(mine) > 1 or ours.endswith(("\n", "\r")) else theirs)
    if ours == base and eol == line_ending(theirs) and ours[:1] != BOM != theirs[:1]:
        return Merged(theirs)
    other = [line + eol for line in bare(other)]
    sides = [
        _pieces(read_blocks(text), lines, 0, is_entry)
        for text, lines in ((base, old), (ours, mine), (theirs, other))
    ]
    merger = _Merger(eol)
    pieces = merger.siblings(*_with_one_title(sides))
    lines = [*_lines_of(pieces), *_picked(*map(_last_gap, (old, mine, other)))]
    text = "".join(line if line.endswith(eol[-1]) else line + eol for line in lines)
    was_open, is_open, opened = (one[-1:] not in "\r\n" + BOM for one in (base, ours, theirs))
    if opened if was_open == is_open else is_open:
        text = text.removesuffix("\n").removesuffix("\r")
    return Merged(BOM * (ours or theirs).startswith(BOM) + text, tuple(merger.doubts))


def _pieces(
    blocks: list[Block], lines: list[str], row: int, is_entry: Callable[[str], bool]
) -> list[Piece]:
    pieces = []
    for block in blocks:
        own = lines[block.start : block.own_stop]
        kind = "entry" if block.level and is_entry(own[0].rstrip("\r\n")) else block.kind
        children = _pieces(block.children, lines, block.own_stop, is_entry)
        pieces.append(Piece(kind, own, lines[row : block.start], children, block.level))
        row = block.stop
    return pieces


def _with_one_title(sides: list[list[Piece]]) -> list[list[Piece]]:
    """A title that one side put above the whole text, or took away, moves no block."""
    titled = [len(side) == 1 and (side[0].kind, side[0].level) == ("section", 1) for side in sides]
    others = [side for side, has_title in zip(sides, titled) if side and not has_title]
    if not others or any(one.level == 1 for side in others for one in side):
        return sides
    if len({side[0].head for side, has_title in zip(sides, titled) if has_title}) > 1:
        return sides
    return [
        [replace(side[0], kind="title", children=[], level=0), *side[0].children]
        if has_title
        else side
        for side, has_title in zip(sides, titled)
    ]


def _lines_of(pieces: Sequence[Piece]) -> Iterator[str]:
    for piece in pieces:
        yield from (*piece.gap, *piece.own)
        yield from _lines_of(piece.children)


def _text_of(pieces: Sequence[Piece]) -> str:
    return "".join(f"{line}\n" for line in bare(_lines_of(pieces))).lstrip("\n")


def _last_gap(lines: list[str]) -> list[str]:
    written = (row + 1 for row in reversed(range(len(lines))) if lines[row].strip(BLANK))
    return lines[next(written, 0) :]


def _picked(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    return theirs if bare(ours) == bare(base) != bare(theirs) else ours


class _Side:
    """What one side did to the children of one parent."""

    def __init__(self, base: Sequence[Piece], pieces: Sequence[Piece]) -> None:
        self.base, self.pieces = base, pieces
        self.was = earlier_versions(base, pieces)
        self.now = {old: new for new, old in self.was.items()}
        self.removed_after = _runs(base, {old: old for old in self.now})

    @property
    def has_reordered(self) -> bool:
        kept = [self.was[one] for one in self.pieces if one in self.was]
        return kept != [old for old in self.base if old in self.now]


_Runs = dict["Piece | None", list[Piece]]
_Gaps = dict[tuple["Piece | None", Piece], list[str]]


def _gaps(pieces: Sequence[Piece], places: Pairs) -> _Gaps:
    """The blank lines between each two neighbours."""
    return {
        (above and places.get(above, above), places.get(one, one)): one.gap
        for above, one in zip([None, *pieces], pieces)
    }


def _runs(pieces: Sequence[Piece], anchors: Pairs) -> _Runs:
    """The pieces that are no anchors, by the anchor above them."""
    runs: _Runs = {}
    anchor = None
    for one in pieces:
        if one in anchors:
            anchor = anchors[one]
        else:
            runs.setdefault(anchor, []).append(one)
    return runs


def _with_runs(order: Sequence[Piece], runs: _Runs) -> list[Piece]:
    following = (one for anchor in order for one in (anchor, *runs.get(anchor, ())))
    return [*runs.get(None, ()), *following]


class _Merger:
    def __init__(self, eol: str) -> None:
        self._eol = eol
        self.doubts: list[Doubt] = []

    def siblings(
        self, base: Sequence[Piece], ours: Sequence[Piece], theirs: Sequence[Piece]
    ) -> list[Piece]:
        if not (ours or theirs):
            return []
        mine, other = _Side(base, ours), _Side(base, theirs)
        twins = added_by_both(ours, theirs, {**mine.was, **other.was})
        their_twin = {twin: one for one, twin in twins.items()}
        places = {**mine.was, **other.was, **twins}
        old_gaps, our_gaps, their_gaps = (_gaps(side, places) for side in (base, ours, theirs))
        gaps = {**their_gaps, **our_gaps}
        for pair in old_gaps.keys() & our_gaps.keys() & their_gaps.keys():
            gaps[pair] = _picked(old_gaps[pair], our_gaps[pair], their_gaps[pair])
        olds = set(base)
        placed: list[tuple[Piece, Piece]] = []
        for place in self._order(mine, other, twins):
            if place in olds:
                found = self._old(place, mine.now.get(place), other.now.get(place))
            elif place in their_twin:
                found = self._in_both(Piece(place.kind, []), place, their_twin[place])
            else:
                found = [place]
            placed += [(place, one) for one in found]
        # Whatever followed a heading would fall under it.
        placed.sort(key=lambda one: (one[1].kind != "front_matter", -(one[1].level or 7)))
        return self._spaced(placed, gaps)

    def _order(self, mine: _Side, other: _Side, twins: Pairs) -> list[Piece]:
        """The pieces of the base, removed or not, and the new ones between them."""
        leader = other if other.has_reordered and not mine.has_reordered else mine
        kept = [leader.was[one] for one in leader.pieces if one in leader.was]
        our_runs = _runs(mine.pieces, mine.was)
        order = _with_runs(_with_runs(kept, leader.removed_after), our_runs)
        shared = set(twins.values())
        replaced_by = {
            old: run
            for anchor, run in our_runs.items()
            if not shared.issuperset(run)
            for old in mine.removed_after.get(anchor, ())
        }
        their_runs: _Runs = {}
        for anchor, run in _runs(other.pieces, {**other.was, **twins}).items():
            replaced, ours = other.removed_after.get(anchor, []), our_runs.get(anchor, [])
            if rival := next((replaced_by[old] for old in replaced if old in replaced_by), None):
                self.doubts.append(Doubt(_text_of(rival), _text_of(run)))
            last = next((one for one in reversed(run) if not one.level), run[0])
            takes_in_ours = ours and ours[0].kind == "item" and last.kind == "paragraph"
            comes_second = takes_in_ours or (replaced and anchor not in mine.removed_after)
            if ours and comes_second and shared.isdisjoint(ours):
                anchor = ours[-1]
            their_runs[anchor] = run
        return sorted(_with_runs(order, their_runs), key=lambda one: one.kind != "title")

    def _old(self, base: Piece, ours: Piece | None, theirs: Piece | None) -> list[Piece]:
        if ours and theirs:
            return self._in_both(base, ours, theirs)
        kept = ours or theirs
        if not kept or kept.whole == base.whole:
            return []
        if (added := _added_below(base, kept)) is not None:
            return added
        if kept.kind in ("section", "table") or (kept.kind == "paragraph" and kept.children):
            # What was added keeps the heading, header or lead-in that gives it its meaning.
            sides = (kept.children, []) if ours else ([], kept.children)
            children = self.siblings(base.children, *sides)
            if kept.head == base.head:
                return [replace(kept, children=children)] if children else []
        text = _text_of([kept])
        self.doubts.append(Doubt(text, "") if ours else Doubt("", text))
        return [kept]

    def _in_both(self, base: Piece, ours: Piece, theirs: Piece) -> list[Piece]:
        own = _picked(base.own, ours.own, theirs.own)
        if ours.said == base.said != theirs.said:
            own = theirs.own
        elif len({base.said, ours.said, theirs.said}) == 3:
            by_line = _Merger(self._eol)
            lines = ([Piece("line", [line]) for line in one.own] for one in (base, ours, theirs))
            own = list(_lines_of(by_line.siblings(*lines)))
            if by_line.doubts and ours.kind not in ("paragraph", "front_matter"):
                self.doubts.append(Doubt(_text_of([ours]), _text_of([theirs])))
                return [theirs, ours]
            self.doubts += by_line.doubts
        children = self.siblings(base.children, ours.children, theirs.children)
        return [Piece(ours.kind, own, ours.gap, children, ours.level)]

    def _spaced(self, placed: list[tuple[Piece, Piece]], gaps: _Gaps) -> list[Piece]:
        """Blocks that were no neighbours on either side must not run into one."""
        pieces: list[Piece] = []
        first_gap = next((gap for (above, _), gap in reversed(gaps.items()) if not above), [])
        previous = None
        for place, piece in placed:
            gap = gaps.get((previous, place))
            if gap is None and not pieces:
                gap = first_gap
            elif gap is None and piece.kind == pieces[-1].kind == "item":
                gap = piece.gap if (None, place) not in gaps else []
            elif gap is None:
                gap = piece.gap or [self._eol] * _would_join(pieces[-1], piece)
            pieces.append(replace(piece, gap=gap))
            previous = place
        return pieces


def _would_join(above: Piece, below: Piece) -> bool:
    while above.children:
        above = above.children[-1]
    if below.kind in ("line", "row", "loose_lines") or above.level or above.kind == "title":
        return False
    if above.kind == "html":
        return not above.head[-1].rstrip().endswith("-->")
    is_numbered = below.kind == "item" and below.head[0].lstrip()[:1].isdigit()
    return is_numbered or below.kind in ("paragraph", "table", "rule", "html")


def _added_below(base: Piece, kept: Piece) -> list[Piece] | None:
    """What was only written after a block, and is no part of it, though Markdown joins the two."""
    if kept.whole[: len(base.whole)] != base.whole:
        return None
    if kept.kind == "entry":
        added = kept.children[len(base.children) :]
        is_only_rules = len(kept.whole) - len(base.whole) == sum(p.kind == "rule" for p in added)
        return added if is_only_rules else None
    lines = kept.own[len(base.own) :]
    if kept.kind in ("item", "paragraph") and lines and not lines[0][0].isspace():
        return [replace(kept, kind="loose_lines", own=lines)]
    return None
