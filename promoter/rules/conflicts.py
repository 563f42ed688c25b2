"""Rules that tell Claude opposite things. By words alone, so the agent finds the subtler ones."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from promoter.text import words

_CLAUSES = r"[,;:!?()，。；：、（）—]|\. | but | and (?=use |always |never )|而是|但"
_DENIAL = (
    r"\b(?:do not|don't|must not|should not|shouldn't|not|never|avoid|no longer|stop using|no"
    r"|instead of|rather than)\b(?![-=])"
    r"|而不是|而非|不要|不能|不得|不应|不用|不可|禁止|避免|切勿|别用|勿"
)
_JAPANESE_DENIAL = r"(?:し|わ|ら|か|さ)?ない(?:こと|で)?$|ません$|禁止$"
_EMPHASIS = (
    r"\b(?:prefer|only|ever)\b|必须|务必|总是|始终|一律|应该|使用|一定"
    r"|必ず|常に|する$|こと$|[要用请]"
)
_RIVALS = tuple(
    words.terms(names)
    for names in (
        *("tabs spaces", "npm pnpm yarn bun", "pip poetry uv", "enable disable", "before after"),
        *("merge rebase", "single double", "true false", "include exclude", "allow forbid"),
        *("jest vitest", "pytest unittest", "absolute relative", "camelcase snake_case"),
    )
)
_ANY_RIVAL = frozenset(name for rivals in _RIVALS for name in rivals)


class Stance(NamedTuple):
    """The terms of each clause that asks for something, and of each that forbids something."""

    asks: tuple[frozenset[str], ...]
    forbids: tuple[frozenset[str], ...]
    asked: frozenset[str]
    forbidden: frozenset[str]


@lru_cache(maxsize=4096)
def stance(text: str) -> Stance:
    asks, forbids = [], []
    text = text[:600].lower().replace("’", "'").replace("*", "")
    text = re.sub(r"(\bprefer [^,.;]{1,60}) (?:over|to) ", r"\1, not ", text)
    for clause in re.split(_CLAUSES, text):
        head, *denied = re.split(_DENIAL, clause, maxsplit=1)
        if "ではなく" in clause:
            refused, _, head = clause.partition("ではなく")
            denied = [refused]
        elif not clause.isascii() and re.search(_JAPANESE_DENIAL, clause):
            head, denied = "", [re.sub(_JAPANESE_DENIAL, "", clause)]
        asks.append(_terms(head))
        # "Never push without a review" and "don't forget to" ask for something.
        is_double = denied and re.search(
            r"\b(?:without|forget|unless|until|before you)\b|忘", denied[0]
        )
        forbids += [] if is_double else [_terms(text) for text in denied]
    asks, forbids = [part for part in asks if part], [part for part in forbids if part]
    empty: frozenset[str] = frozenset()
    return Stance(tuple(asks), tuple(forbids), empty.union(*asks), empty.union(*forbids))


def contradicts(first: str, second: str, occasions: tuple[str, str] = ("", "")) -> bool:
    """Rules for different `occasions` may differ, unless each forbids what the other asks for."""
    a, b = stance(first), stance(second)
    if not (a.forbids or b.forbids or (a.asked & _ANY_RIVAL and b.asked & _ANY_RIVAL)):
        return False
    if a.forbids and b.forbids and _swapped(a, b):
        return True
    if not (
        (a.forbids and _forbids(a, b)) or (b.forbids and _forbids(b, a)) or _picks_a_rival(a, b)
    ):
        return False
    here, there = map(words.terms, occasions)
    return not (here - there and there - here)


def _terms(text: str) -> frozenset[str]:
    return words.terms(re.sub(_EMPHASIS, " ", text))


def _swapped(a: Stance, b: Stance) -> bool:
    """Each asks for what the other forbids."""
    crosswise = ((a.forbidden - a.asked) & (b.asked - b.forbidden)) and (
        (b.forbidden - b.asked) & (a.asked - a.forbidden)
    )
    shortest = min(a.asked | a.forbidden, b.asked | b.forbidden, key=len)
    shared = (a.asked | a.forbidden) & (b.asked | b.forbidden)
    return bool(crosswise) and len(shared) >= 0.5 * len(shortest)


def _forbids(a: Stance, b: Stance) -> bool:
    """A clause of `b` asks for little else than what `a` forbids."""
    return any(
        words.share(forbidden, asked) >= 0.8
        and words.share(asked, forbidden | a.asked) >= 0.5
        and not forbidden <= b.forbidden
        and not forbidden <= a.asked
        and not (a.asked and a.asked <= b.asked)
        for forbidden in a.forbids
        for asked in b.asks
    )


def _picks_a_rival(a: Stance, b: Stance) -> bool:
    return any(
        len(ours) == len(theirs) > 1
        and len(ours ^ theirs) == 2
        and any(ours ^ theirs <= rivals for rivals in _RIVALS)
        for ours in a.asks
        for theirs in b.asks
    )
