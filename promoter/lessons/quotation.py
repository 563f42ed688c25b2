"""The user's own words, with when and where they said them, and how an entry holds them.

    5e8f16 on 2026-03-02 10:04: "use pnpm" / 9b01c4 on 2026-03-09 08:15 (encoded): "set token%3D"

Words that a journal would not give back as they are get percent-encoded.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from promoter.journal.entry import Entry
from promoter.journal.lines import clean_lines
from promoter.text.document import digest
from promoter.text.inert import printable
from promoter.text.secrets import masked

SAID, SAID_AGAIN = "said", "said_again"
SEPARATOR = " / "
_NO_DAY, _NO_WORDS, _UP_FRONT, _ENCODED = "an unknown day", "…", " (up front)", " (encoded)"
_HEAD = (
    rf'(?:^|" / )(\w{{6}}) on (\d{{4}}-\d\d-\d\d \d\d:\d\d|{_NO_DAY})'
    rf'({re.escape(_UP_FRONT)})?({re.escape(_ENCODED)})?: "'
)


class Quotation(NamedTuple):
    """`at` is a UTC minute or empty, and `conversation` a short hash.

    `text` is empty for a further repeat, of which only the time is kept. `is_up_front`: it was part
    of an order for the work at hand, and neither a correction nor said to hold in general.
    """

    at: str
    conversation: str
    text: str
    is_up_front: bool = False

    @property
    def shown(self) -> str:
        return f'{self.at or _NO_DAY}: "{self.text or _NO_WORDS}"'


def quotation_of(conversation: str, moment: str, text: str, is_up_front: bool = False) -> Quotation:
    return Quotation(minute_of(moment), digest(conversation, length=6), text, is_up_front)


def minute_of(moment: str) -> str:
    return moment[:16].replace("T", " ")


def quotations_in(entry: Entry) -> list[Quotation]:
    """Oldest first."""
    return sorted(one for name in (SAID, SAID_AGAIN) for one in _read(entry.first(name)))


def as_field(quotations: Iterable[Quotation]) -> str:
    return SEPARATOR.join(map(_written, quotations))


def _written(quotation: Quotation) -> str:
    from urllib.parse import quote

    quotation = quotation._replace(text=masked(quotation.text))
    head = f"{quotation.conversation} on {quotation.at or _NO_DAY}"
    head += _UP_FRONT * quotation.is_up_front
    plain = f'{head}: "{quotation.text or _NO_WORDS}"'
    # Its end may join the next one's start into something else, such as `token="..."`.
    twice = plain + SEPARATOR + plain
    is_kept = clean_lines(twice)[0] == [twice] and "<!--" not in plain
    if is_kept and _read(twice) == [quotation, quotation]:
        return plain
    encoded = re.sub(r"[^\w ,.']+", lambda marks: quote(marks[0], safe=""), quotation.text)
    return f'{head}{_ENCODED}: "{encoded}"'


def _read(field: str) -> list[Quotation]:
    if not field:
        return []
    from urllib.parse import unquote

    _, *parts = re.split(_HEAD, " ".join(field.split()).removesuffix('"'))
    found = []
    for conversation, at, up_front, is_encoded, text in zip(*(parts[n::5] for n in range(5))):
        plain = "" if text == _NO_WORDS else text
        words = masked(printable(unquote(text))) if is_encoded else plain
        found.append(Quotation("" if at == _NO_DAY else at, conversation, words, bool(up_front)))
    return found
