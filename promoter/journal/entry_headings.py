"""Adds a temporary heading to each entry with a bare header, so that it is read as one block."""

from __future__ import annotations

import re

from promoter.journal.headers import has_id
from promoter.journal.vocabulary import Vocabulary
from promoter.text.document import BOM

# Unicode keeps this character out of all text.
_LENT = "## \ufdd0"


def with_lent_headings(text: str, vocabulary: Vocabulary) -> str:
    """No line is added, so rows stay as they are."""

    def lend(line: re.Match[str]) -> str:
        return _LENT * has_id(line[0], vocabulary) + line[0]

    lent = re.sub(r"(?m)^(?![-*+] )[^\s#][^\r\n]*", lend, text.removeprefix(BOM))
    return BOM * text.startswith(BOM) + lent


def without_lent_headings(text: str) -> str:
    return text.replace(_LENT, "")


def starts_entry(heading: str, vocabulary: Vocabulary) -> bool:
    return heading.startswith(_LENT) or has_id(heading, vocabulary)
