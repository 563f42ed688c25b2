"""The comment under a team lesson that names the errors it fixes, for clones that have no note.

It bears a digest of the line's first words: a comment whose line was deleted by hand must not
pass to the line above, while a fix that was reworded in review keeps it.
"""

from __future__ import annotations

from collections.abc import Sequence

from promoter.text.document import digest

_START, _END, _BETWEEN = "<!-- promote-memory:fixes ", " -->", " | "


def is_one(text: str) -> bool:
    return text.startswith(_START) and text.rstrip().endswith(_END)


def under(line: str, errors: Sequence[str]) -> list[str]:
    return [f"{_START}{_BETWEEN.join([key_of(line), *errors])}{_END}"] if errors else []


def errors_in(comment: str, line: str) -> list[str]:
    key, *errors = comment.rstrip().removeprefix(_START).removesuffix(_END).split(_BETWEEN)
    return errors if key == key_of(line) else []


def key_of(line: str) -> str:
    return digest(*line.split()[:5], length=6)
