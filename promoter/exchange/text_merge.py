"""Merges free text with git, and settles what git leaves open, so that no marker remains."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile
from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple, TypeVar

from promoter.refusal import Refusal

_Value = TypeVar("_Value")
# Longer than any marker that a real merge has left in the text.
_SIZE = 61
_HUNK = rf"(?ms)^<{{{_SIZE}}} [^\n]*\n(.*?)^\|{{{_SIZE}}} [^\n]*\n(.*?)^={{{_SIZE}}}\r?\n(.*?)^>{{{_SIZE}}} [^\n]*\n"  # noqa: E501


class Conflict(NamedTuple):
    """Two machines changed the same words of a file in different ways."""

    name: str
    ours: str
    theirs: str


def picked(base: _Value, ours: _Value, theirs: _Value) -> _Value:
    """The side that changed. If both did, theirs, which other machines may have already."""
    return ours if theirs == base else theirs


def both_changed(base: object, ours: object, theirs: object) -> bool:
    return base not in (ours, theirs) and ours != theirs


def ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"


class TextMerger:
    """Collects the conflicts of all that it merges."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables = {k: v for k, v in variables.items() if not k.startswith("GIT_")}
        self.conflicts: list[Conflict] = []

    def merged(self, name: str, base: str, ours: str, theirs: str) -> str:
        if not both_changed(base, ours, theirs):
            return picked(base, ours, theirs)
        base, ours, theirs = map(ended, (base, ours, theirs))
        if not base:
            return _both(theirs, ours)
        marked = self._by_git(ours, base, theirs)
        return re.sub(_HUNK, lambda hunk: self._settled(name, hunk[2], hunk[1], hunk[3]), marked)

    def _settled(self, name: str, base: str, ours: str, theirs: str) -> str:
        old, mine, other = ({*filter(str.strip, _lines(text))} for text in (base, ours, theirs))
        if old - mine - other and mine - old - other and other - old - mine:
            self.conflicts.append(Conflict(name, ours, theirs))
        kept = "".join(line for line in _lines(theirs) if line not in old - mine)
        added = "".join(line for line in _lines(ours) if line not in old) if mine - old else ""
        return _both(kept, added)

    def _by_git(self, *texts: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            for number, text in enumerate(texts):
                with open(os.path.join(folder, str(number)), "wb") as file:
                    file.write(text.encode(errors="surrogateescape"))
            command = ["git", "merge-file", "-p", "--diff3", f"--marker-size={_SIZE}", *"012"]
            done = subprocess.run(command, cwd=folder, env=self._variables, capture_output=True)
        # Up to 127, the status counts the conflicts.
        if not 0 <= done.returncode <= 127:
            cause = done.stderr.decode(errors="replace").strip()
            raise Refusal(f"git could not merge a file: {cause}", "Nothing was changed.")
        return done.stdout.decode(errors="surrogateescape")


def _lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n", text)


def _both(first: str, second: str) -> str:
    """The first, then what the second adds. Only whole paragraphs and items count as said."""
    if f"\n{second}" in f"\n{first}":
        return first
    if second.startswith(first):
        return second
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(_lines(first), _lines(second)))
    shared = "".join(line for line, _ in pairs)
    rest = second[len(shared) :] if shared.strip("-\r\n") else second
    pieces = re.split(r"(?m)^(?=[-*] |\r?$)", rest)
    new = (one for one in pieces if not one.strip() or f"\n{one.lstrip()}" not in f"\n{first}")
    added = "".join(new)
    return first + added if added.strip() else first
