"""What a run proposed for the inbox, and how the user's decision on an item is remembered."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from promoter.text.document import digest

OfferKind = Literal["fix", "wider", "guard", "heard", "tidy", "watch", "global_watch", "examined"]
# These wait for no decision: `workspace/watches.py` reads them.
ABOUT_WATCHES = ("watch", "global_watch", "examined")


class Offer(NamedTuple):
    """`id` is that of its item. It stands as long as its run does; a later one replaces it."""

    id: str
    kind: OfferKind
    facts: dict[str, Any]


def item_id(letter: str, *subject: str) -> str:
    """The letter says which part of the inbox knows the item."""
    return f"{letter}-{digest(*subject, length=6)}"


def decided(item: str) -> str:
    """The handle of the hold whose status is the digest of the evidence that was decided on."""
    return f"decided {item}"


def postponed(item: str) -> str:
    """The handle of the hold whose status is the day on which it was put off."""
    return f"postponed {item}"
