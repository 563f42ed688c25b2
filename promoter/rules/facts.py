"""A fact is two names joined by one of a few relations: `storefront uses bun`."""

from __future__ import annotations

import re
from typing import TypedDict

KIND = "fact"
RELATIONS = ("is", "has", "uses", "does", "prefers", "related")


# With more, the sentence has a verb of its own, and the relation is only a word in it.
_MOST_WORDS_IN_A_SUBJECT = 4


class Fact(TypedDict):
    id: str
    subject: str
    relation: str
    object: str


def fact_in(text: str, entry_id: str = "") -> Fact | None:
    words = " ".join(text.split()).removesuffix(".")
    words = re.sub(r"(?i) (?:is )?related to ", " related ", words)
    match = re.fullmatch(rf"(?i)(.{{1,200}}?) ({'|'.join(RELATIONS)}) (.+)", words)
    if not match or len(match[1].split()) > _MOST_WORDS_IN_A_SUBJECT:
        return None
    return Fact(id=entry_id, subject=match[1], relation=match[2].lower(), object=match[3])
