"""Cuts a journal at its headers, where each piece reads the same without the others."""

from __future__ import annotations

import re

_HEADING = r"\n(?=## \[?[A-Z]{2,12}-\d)"
_BARE = r"\n(?=[A-Z]{2,12}-\d{8}-\d{1,6} \| status:)"
_REACHES_FURTHER = ("<!--", "-----BEGIN", "\n<<<<<<<", "\n>>>>>>>", "\n=", "\n# ")


def pieces_of(text: str) -> tuple[str, list[str]]:
    """The text before the first entry, and the entries, without their last newline.

    No entries if anything in the journal could change how a later one is read.
    """
    has_headings = re.search(_HEADING, f"\n{text}")
    opening, *pieces = re.split(_HEADING if has_headings else _BARE, f"\n{text}")
    body = text[len(opening) :]
    is_plain = not any(sign in body for sign in _REACHES_FURTHER)
    if has_headings:
        is_plain = is_plain and body.count("\n## ") == len(pieces) - 1
    else:
        is_plain = is_plain and "\n#" not in body and "\n--" not in body
    is_plain = is_plain and text.count("\r") == text.count("\r\n")
    return text[: len(opening)], pieces if is_plain else []
