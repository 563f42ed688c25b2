"""Gives a new wording back the imports, links and tags that the user's own line held."""

from __future__ import annotations

import re

from promoter.text.inert import inert

_MARKUP = (
    r"`[^`]+`|\]\([^()]*\)|\[\[[^\[\]]+\]\]|<!--.*?-->|<[^<>\s][^<>]*>"
    r"|(?<![\w\\])@[^\s`]*[^\s`.,;:!?)*]"
)
# `@notes.md.bak` is another import than `@notes.md`.
_END_OF_A_PATH = r"(?=[.,;:!?)*]*(?:\s|$))"


def with_markup_of(original: str, wording: str) -> str:
    """`wording` is inert. Whatever `original` did not hold, letter for letter, stays so."""
    for markup in dict.fromkeys(re.findall(_MARKUP, original)):
        if (escaped := inert(markup)) != markup:
            pattern = re.escape(escaped) + _END_OF_A_PATH * markup.startswith("@")
            wording = markup.join(re.split(pattern, wording))
    return wording
