"""A unified diff made straight from splices, so that its cost does not grow with the file."""

from __future__ import annotations

from itertools import takewhile
from typing import NamedTuple

from promoter.store.edit import ABSENT, Edit
from promoter.text.document import Document, Splice
from promoter.text.inert import printable
from promoter.text.secrets import masked

_CONTEXT = 3
# A context line may lie inside a private key, which is known only by its first line.
_LONGEST_SECRET = 13_000


class _Stretch(NamedTuple):
    """Whole lines of the text, from one offset to another, and the splices in them."""

    start: int
    stop: int
    splices: list[Splice]


def render_diff(edit: Edit, before: str) -> str:
    old_name = "/dev/null" if edit.before == ABSENT else edit.path
    lines = [f"--- {old_name}", f"+++ {'/dev/null' if edit.after == ABSENT else edit.path}"]
    position, number, shift = 0, 1, 0
    for hunk in _stretches(before, edit.splices, _CONTEXT + 1):
        number += before.count("\n", position, hunk.start)
        position = hunk.start
        body = _body(before, hunk)
        changed = [row for row, line in enumerate(body) if line[0] != " "] or [0]
        skipped = max(changed[0] - _CONTEXT, 0)
        body = body[skipped : changed[-1] + 1 + _CONTEXT]
        old, new = (sum(line[0] != sign for line in body) for sign in "+-")
        first = number + skipped
        lines += [f"@@ -{first - (not old)},{old} +{first + shift - (not new)},{new} @@", *body]
        shift += new - old
    return masked(printable("\n".join(lines)))


def _body(text: str, hunk: _Stretch) -> list[str]:
    lead = text[max(hunk.start - _LONGEST_SECRET, 0) : hunk.start]
    lead = lead[lead.find("-----BEGIN") :] if "-----BEGIN" in lead else _last_line(lead)
    shown = _lines(masked(lead + text[hunk.start : hunk.stop]))[lead.count("\n") :]
    body, position, row, done = [], hunk.start, 0, 0
    for start, stop, splices in _stretches(text, tuple(hunk.splices), 0):
        row, position = row + text.count("\n", position, start), start
        moved = [splice._replace(start=splice.start - start) for splice in splices]
        old, new = _lines(text[start:stop]), _lines(Document(text[start:stop]).spliced(moved).text)
        head = _common_length(old, new)
        tail = _common_length(old[head:][::-1], new[head:][::-1])
        body += [f" {line}" for line in shown[done : row + head]]
        done = row + len(old) - tail
        body += [f"-{line}" for line in shown[row + head : done]]
        body += [f"+{line}" for line in new[head : len(new) - tail]]
    return [*body, *(f" {line}" for line in shown[done:])]


def _last_line(text: str) -> str:
    return text[text.rfind("\n", 0, -1) + 1 :]


def _lines(text: str) -> list[str]:
    return [line.rstrip("\r") for line in text.removesuffix("\n").split("\n")] if text else []


def _common_length(first: list[str], second: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second)))


def _stretches(text: str, splices: tuple[Splice, ...], margin: int) -> list[_Stretch]:
    """The lines that the splices touch, and `margin` more on each side, joined where they meet."""
    found: list[_Stretch] = []
    for splice in splices:
        start = text.rfind("\n", 0, splice.start) + 1
        stop = text.find("\n", splice.start + len(splice.old)) + 1 or len(text)
        for _ in range(margin):
            start = text.rfind("\n", 0, max(start - 1, 0)) + 1
            stop = text.find("\n", stop) + 1 or len(text)
        if found and start < found[-1].stop:
            found[-1].splices.append(splice)
            found[-1] = found[-1]._replace(stop=stop)
        else:
            found.append(_Stretch(start, stop, [splice]))
    return found
