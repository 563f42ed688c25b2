"""Merges a journal. An entry is one block, known by its handle, whatever its id.

Each side becomes an outline, in which one line stands for each entry. The outlines merge like any
Markdown, which keeps each entry under its heading, and then the entries are filled in.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from promoter.exchange.text_merge import Conflict, TextMerger, ended
from promoter.journal.vocabulary import Vocabulary
from promoter.text.document import BOM, line_ending

_LATEST_LAST = ("new", "open", "unknown", "resolved", "promoted", "rejected", "retired")
# Decoding never leaves this half of a surrogate pair, so no journal holds it.
_MARK = "\ud800"
_STAND_IN = rf"(?m)^(?:#+|-) {_MARK}(\w+)\r?(?:\n|\Z)"


class _Entry(NamedTuple):
    text: str
    id: str = ""
    status: str = "new"
    status_line: str = ""

    @property
    def without_status(self) -> list[str]:
        """A rule below it only parts it from the next entry."""
        return self.text.replace(self.status_line, "", 1).rstrip("-\r\n").splitlines()

    def with_status_of(self, other: _Entry) -> str:
        if not (self.status_line and other.status_line):
            return self.text
        return self.text.replace(self.status_line, other.status_line, 1)


class _Journal(NamedTuple):
    outline: str
    entries: dict[str, _Entry]

    def outline_without(self, handles: Collection[str]) -> str:
        return re.sub(_STAND_IN, lambda line: "" if line[1] in handles else line[0], self.outline)


def merged_journal(
    name: str, texts: tuple[str, str, str], vocabulary: Vocabulary, merger: TextMerger
) -> str:
    base, ours, theirs = (_read(name, text, vocabulary) for text in texts)
    either = {**theirs.entries, **ours.entries}
    in_one = base.entries.keys() & (ours.entries.keys() ^ theirs.entries.keys())
    # An entry that one side removed and the other changed counts as new.
    changed = {h for h in in_one if base.entries[h].without_status != either[h].without_status}
    around = TextMerger()
    outline = around.merged(name, base.outline_without(changed), ours.outline, theirs.outline)
    for _, *versions in around.conflicts:
        if all(words := [re.sub(_STAND_IN, "", one).strip() for one in versions]):
            merger.conflicts.append(Conflict(name, *words))
    merger.conflicts += _edited_twice(name, base.entries, ours.entries, theirs.entries)
    eol = line_ending(ours.outline or theirs.outline)
    pieces: list[str] = []
    placed: set[str] = set()
    start, *rest = re.split(_STAND_IN, outline)
    for handle, after in zip(rest[::2], rest[1::2]):
        versions_of_it = [side.entries.get(handle) for side in (base, ours, theirs)]
        # Equal words that each side added under a heading of its own are two entries.
        if handle not in placed or not (either[handle].id or handle in base.entries):
            text = _merged_entry(name, versions_of_it, eol, merger)
            above = pieces[-1] if pieces else start
            is_a_newcomer = None in versions_of_it[1:]
            needs_gap = is_a_newcomer and text[:1] == "#" and pieces and above[-3:].count("\n") < 2
            pieces.append(eol + text if needs_gap else text)
        placed.add(handle)
        pieces[-1] += after
    return BOM * texts[1].startswith(BOM) + start + "".join(pieces)


def _read(name: str, text: str, vocabulary: Vocabulary) -> _Journal:
    from promoter.journal.reader import read_journal
    from promoter.text.blocks import read_blocks, walk

    text = ended(text.removeprefix(BOM))
    lines = [f"{line}\n" for line in text.split("\n")[:-1]]
    found = sorted(read_journal(text, name, name, vocabulary)[0], key=lambda entry: entry.line)
    starts = [*(min(entry.line - 1, len(lines)) for entry in found), len(lines)]
    outline, entries = lines[: starts[0]], {}
    for entry, start, limit in zip(found, starts, starts[1:]):
        # Read by itself, an entry that leaves a fence open hides no other.
        blocks = read_blocks("".join(lines[start:limit])) if limit - start > 1 else []
        level = blocks[0].level if blocks else 0
        stop = limit
        if blocks and (level or blocks[0].kind == "item"):
            stop = start + blocks[0].stop
        elif blocks:
            stop = start + next((one.start for one in walk(blocks) if one.level), blocks[-1].stop)
        has_line = entry.slot != "new-field" and start < entry.slot_line <= limit
        stop = min(max(stop, entry.slot_line * has_line), limit)
        status_line = lines[entry.slot_line - 1].rstrip("\r\n") if has_line else ""
        own = "".join(lines[start:stop])
        entries[entry.handle] = _Entry(own, entry.id, entry.status, status_line)
        stand_in = f"{'#' * level or '-'} {_MARK}{entry.handle}{line_ending(own)}"
        outline += [stand_in, *lines[stop:limit]]
    return _Journal("".join(outline), entries)


def _edited_twice(
    name: str, base: dict[str, _Entry], ours: dict[str, _Entry], theirs: dict[str, _Entry]
) -> list[Conflict]:
    """An edit gives an entry a new handle, so both versions stay."""
    conflicts = []
    replaced = {base[handle].id for handle in base.keys() - ours.keys() - theirs.keys()} - {""}
    for entry_id in sorted(replaced):
        mine, other = (
            "".join(
                one.text
                for handle, one in side.items()
                if one.id == entry_id and handle not in base and handle not in rest
            )
            for side, rest in ((ours, theirs), (theirs, ours))
        )
        conflicts += [Conflict(name, mine, other)] if mine and other else []
    return conflicts


def _merged_entry(name: str, versions: list[_Entry | None], eol: str, merger: TextMerger) -> str:
    base, ours, theirs = versions
    if theirs:
        theirs = theirs._replace(text=re.sub(r"\r?\n", eol, theirs.text))
    if not (ours and theirs):
        kept = ours or theirs
        assert kept
        return kept.text
    base = base or _Entry("")
    if base.status_line in (ours.status_line, theirs.status_line) and base.text:
        latest = ours if theirs.status_line == base.status_line else theirs
    else:
        latest = max(theirs, ours, key=lambda entry: _LATEST_LAST.index(entry.status))
    if ours.without_status == theirs.without_status and not base.text:
        return latest.text
    return merger.merged(name, *(entry.with_status_of(latest) for entry in (base, ours, theirs)))
