"""The guards that the user accepted on this machine. Claude writes notes freely, but not this.

A line holds a lesson's id, its guard's digest, and the words without which it cannot fire, all
apart by tabs, so that the hook's shell script can read it.
"""

from __future__ import annotations

import os


def path_in(state_dir: str) -> str:
    return os.path.join(state_dir, "guards")


def digests(text: str) -> dict[str, str]:
    rows = (line.split("\t") for line in text.splitlines())
    return {row[0]: row[1] for row in rows if row[1:]}


def without(text: str, lesson_id: str) -> str:
    return "".join(
        f"{line}\n" for line in text.splitlines() if not line.startswith(f"{lesson_id}\t")
    )


def with_guard(text: str, lesson_id: str, digest: str, words: list[str]) -> str:
    return without(text, lesson_id) + "\t".join([lesson_id, digest, *words]) + "\n"
