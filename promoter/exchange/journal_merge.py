"""Merges a journal entry by entry. An entry is known by its handle, whatever its id."""

from __future__ import annotations

from typing import NamedTuple

from promoter.exchange.text_merge import Conflict, TextMerger, both_changed, ended
from promoter.journal.vocabulary import Vocabulary
from promoter.text.document import line_ending

_LATEST_LAST = ("new", "open", "unknown", "resolved", "promoted", "rejected", "retired")


class _Block(NamedTuple):
    """An entry with all that follows it up to the next."""

    text: str
    id: str = ""
    status: str = "new"
    status_line: str = ""

    @property
    def without_status(self) -> str:
        return self.text.replace(self.status_line, "", 1).strip()

    def with_status_of(self, other: _Block) -> str:
        if not (self.status_line and other.status_line):
            return self.text
        return self.text.replace(self.status_line, other.status_line, 1)


def merged_journal(
    name: str, texts: tuple[str, str, str], vocabulary: Vocabulary, merger: TextMerger
) -> str:
    base, ours, theirs = (_blocks(name, ended(text), vocabulary) for text in texts)
    pieces: list[str] = []
    for handle in _order(list(ours), list(theirs)):
        text = _merged_block(name, base.get(handle), ours.get(handle), theirs.get(handle), merger)
        is_a_newcomer = handle not in ours or handle not in theirs
        if pieces and is_a_newcomer and text[:1] == "#" and pieces[-1].splitlines()[-1].strip():
            pieces.append(line_ending(pieces[-1]))
        pieces += [text] if text else []
    replaced = {base[handle].id for handle in base.keys() - ours.keys() - theirs.keys()} - {""}
    for entry_id in sorted(replaced):
        mine, other = (
            [one.text for h, one in side.items() if one.id == entry_id and h not in {*base, *rest}]
            for side, rest in ((ours, theirs), (theirs, ours))
        )
        if mine and other:
            merger.conflicts.append(Conflict(name, "".join(mine), "".join(other)))
    return "".join(pieces)


def _blocks(name: str, text: str, vocabulary: Vocabulary) -> dict[str, _Block]:
    from promoter.journal.reader import read_journal

    lines = [f"{line}\n" for line in text.split("\n")[:-1]]
    entries = sorted(read_journal(text, name, name, vocabulary)[0], key=lambda entry: entry.line)
    starts = [*(entry.line - 1 for entry in entries), len(lines)]
    blocks = {"": _Block("".join(lines[: starts[0]]))}
    for entry, start, stop in zip(entries, starts, starts[1:]):
        has_line = entry.slot != "new-field" and start < entry.slot_line <= min(stop, len(lines))
        status_line = lines[entry.slot_line - 1] if has_line else ""
        text = "".join(lines[start:stop])
        blocks[entry.handle] = _Block(text, entry.id, entry.status, status_line)
    return blocks


def _order(ours: list[str], theirs: list[str]) -> list[str]:
    """Theirs, with each that only we have before the next that both have."""
    shared = set(theirs)
    waiting: list[str] = []
    before: dict[str, list[str]] = {}
    for handle in ours:
        if handle in shared:
            before[handle], waiting = waiting, []
        else:
            waiting.append(handle)
    return [*(one for handle in theirs for one in (*before.get(handle, ()), handle)), *waiting]


def _merged_block(
    name: str, base: _Block | None, ours: _Block | None, theirs: _Block | None, merger: TextMerger
) -> str:
    if not (ours and theirs):
        kept = ours or theirs
        assert kept
        return "" if base and base.without_status == kept.without_status else kept.text
    base = base or _Block("")
    old, mine, other = (block.text.strip() for block in (base, ours, theirs))
    if not both_changed(old, mine, other):
        return ours.text if old == other != mine else theirs.text
    if base.status_line in (ours.status_line, theirs.status_line) and base.text:
        latest = ours if theirs.status_line == base.status_line else theirs
    else:
        latest = max(theirs, ours, key=lambda block: _LATEST_LAST.index(block.status))
    if ours.without_status == theirs.without_status:
        return latest.text
    return merger.merged(name, *(block.with_status_of(latest) for block in (base, ours, theirs)))
