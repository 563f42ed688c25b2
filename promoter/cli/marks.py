"""The flags that the consent hook adds to a call of Claude's."""

from __future__ import annotations

BY_CLAUDE, ASKED = "--by-claude=", "--asked="


def without_marks(words: list[str]) -> tuple[list[str], str, str]:
    """The words as they were written, Claude's turn, and the proof of a yes."""
    turn, nonce = (
        next((word.removeprefix(flag) for word in words if word.startswith(flag)), "")
        for flag in (BY_CLAUDE, ASKED)
    )
    return [word for word in words if not word.startswith((BY_CLAUDE, ASKED))], turn, nonce
