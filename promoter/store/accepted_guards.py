"""The guards that the user accepted on this machine. Claude writes notes freely, but not this.

A line holds a lesson's id, its guard's digest, and the words without which it cannot fire, all
apart by tabs, so that the hook's shell script can read it. `+wide` among the words says that the
user accepted it with the other spellings of its commands, which earlier versions did not match.
"""

from __future__ import annotations

import os

_WIDE = "+wide"


class Accepted:
    def __init__(self, digest: str, is_wide: bool) -> None:
        self.digest, self.is_wide = digest, is_wide

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Accepted) and vars(self) == vars(other)


def path_in(state_dir: str) -> str:
    return os.path.join(state_dir, "guards")


def parsed(text: str) -> dict[str, Accepted]:
    rows = (line.split("\t") for line in text.splitlines())
    return {row[0]: Accepted(row[1], _WIDE in row[2:]) for row in rows if row[1:]}


def without(text: str, lesson_id: str) -> str:
    return "".join(
        f"{line}\n" for line in text.splitlines() if not line.startswith(f"{lesson_id}\t")
    )


def with_guard(text: str, lesson_id: str, digest: str, words: list[str]) -> str:
    return without(text, lesson_id) + "\t".join([lesson_id, digest, _WIDE, *words]) + "\n"
