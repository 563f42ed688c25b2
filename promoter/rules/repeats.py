"""Which entries say the same thing. A false merge loses a lesson, so doubt means no."""

from __future__ import annotations

import re
from typing import Generic, TypeVar

from promoter.rules.conflicts import contradicts
from promoter.rules.gist import Gist
from promoter.text import words

# Comparisons for one key. It keeps the cost linear when a thousand entries share a title.
MAX_RIVALS = 8
LIKELY = 0.2
SAME_RULE = 0.6
_NEGATIONS = r"(?i)\b(?:not|never|no|off|avoid|without|unless|except|only)\b|n't|[不别勿禁]|ない"
_LITERALS = r"`[^`]{1,200}`|(?<![\w-])--?[A-Za-z][\w-]*|\b\w{0,40}[\d_]\w*"
_COMPOUND_NAMES = r"(?<![A-Za-z])[A-Za-z]+(?:[./-][A-Za-z]+)+"

T = TypeVar("T")


class RepeatIndex(Generic[T]):
    def __init__(self) -> None:
        self._identical: dict[tuple[tuple[str, str], ...], T] = {}
        self._by_key: dict[tuple[str, str], list[tuple[Gist, T]]] = {}

    def add(self, gist: Gist, value: T) -> None:
        self._identical.setdefault(tuple(gist.evidence.items()), value)
        for key in repeat_keys(gist):
            rivals = self._by_key.setdefault(key, [])
            if len(rivals) < MAX_RIVALS:
                rivals.append((gist, value))

    def find(self, gist: Gist) -> T | None:
        keys = repeat_keys(gist)
        if keys and (identical := self._identical.get(tuple(gist.evidence.items()))):
            return identical
        for key in keys:
            found = self._by_key.get(key, [])
            for other, value in found:
                peers = (peer for peer, owner in found if owner is value and peer.fix_key)
                # An entry with no fix must not bridge two whose fixes differ.
                fixed = next(peers, other)
                if is_repeat(gist, other) and (fixed is other or is_repeat(gist, fixed)):
                    return value
        return None


def is_repeat(a: Gist, b: Gist) -> bool:
    fixes = a.evidence.get("fix", ""), b.evidence.get("fix", "")
    if a.is_error != b.is_error:
        return False
    if _same_pattern(a, b):
        return True
    if not a.is_error:
        return _equal(*fixes) and _same_occasion(a, b)
    same_problem = bool(a.problem_key) and a.problem_key == b.problem_key
    same_message = a.error_key == b.error_key and a.error_key[:1] == " "
    if a.error_key and b.error_key and a.error_key != b.error_key:
        return same_problem and all(fixes) and _equal(*fixes) and not a.is_vague
    if not (same_problem or same_message):
        return False
    causes = a.evidence.get("cause", ""), b.evidence.get("cause", "")
    if all(fixes):
        if _equal(*fixes):
            return same_problem or not all(causes) or _agree(*causes, 0.25)
        return _agree(*fixes, 0.5) and (not all(causes) or _agree(*causes, 0.5))
    return not all(causes) or _agree(*causes, 0.25 if same_problem and same_message else 0.5)


def subject_terms(gist: Gist) -> frozenset[str]:
    parts = (gist.evidence.get(name, "")[:400] for name in ("problem", "cause", "fix", "action"))
    return words.terms(" ".join(parts))


def says_the_same(first: str, second: str) -> bool:
    """For two finished rules."""
    a, b = words.terms(first), words.terms(second)
    is_close = words.overlap(a, b) >= SAME_RULE and min(len(a), len(b)) >= 2
    return is_close and _agree(first, second, SAME_RULE)


def repeat_keys(gist: Gist) -> list[tuple[str, str]]:
    """An entry and its repeat have one of these in common."""
    if gist.is_error:
        keys = [("problem", gist.problem_key)] if gist.problem_key else []
        keys += [("error", gist.error_key)] if gist.error_key else []
    else:
        keys = [("rule", gist.fix_key)] if gist.fix_key else []
    return [("pattern", gist.evidence["pattern"]), *keys] if gist.evidence.get("pattern") else keys


def _same_pattern(a: Gist, b: Gist) -> bool:
    """People also use a Pattern-Key as a topic, so the key alone proves nothing."""
    if not a.evidence.get("pattern") or a.evidence["pattern"] != b.evidence.get("pattern"):
        return False
    fixes = a.evidence.get("fix", ""), b.evidence.get("fix", "")
    if _equal(*fixes) and not a.is_vague:
        return True
    return (
        words.overlap(subject_terms(a), subject_terms(b)) >= LIKELY
        and not contradicts(*fixes)
        and not _each_has_own_match(
            f"{_LITERALS}|{_COMPOUND_NAMES}", fixes[0][:1000], fixes[1][:1000]
        )
    )


def _each_has_own_match(pattern: str, first: str, second: str) -> bool:
    """Each text has a match that the other lacks."""
    ours, theirs = ({x.strip("`") for x in re.findall(pattern, text)} for text in (first, second))
    return any(x not in second for x in ours) and any(x not in first for x in theirs)


def _equal(first: str, second: str) -> bool:
    if first == second:
        return bool(first)
    same_words = words.sequence(first[:2000]) == words.sequence(second[:2000])
    return same_words and _flags(first) == _flags(second)


def _flags(text: str) -> list[str]:
    """`-d` and `-D` differ, as do `rm x` and `rm x/*`."""
    return re.findall(r"(?<![\w-])-[A-Za-z]{1,4}\b|[/.]\*|[~^<>]|\.{2,}|\$\W|!(?=\S)", text[:2000])


def _agree(first: str, second: str, least: float) -> bool:
    """One text adds words to the other, or rewords it without exchanging any name or number."""
    if _equal(first, second):
        return True
    first, second = first[:1000], second[:1000]
    a, b = words.terms(first), words.terms(second)
    if words.overlap(a, b) < least or contradicts(first, second):
        return False
    if a == b and _flags(first) != _flags(second):
        return False
    if bool(re.search(_NEGATIONS, first)) != bool(re.search(_NEGATIONS, second)):
        return False
    if _each_has_own_match(_LITERALS, first, second):
        return False
    shared = [[word for word in words.sequence(text) if word in a & b] for text in (first, second)]
    is_reordered = a == b and shared[0] != shared[1]
    is_exchange = bool(a - b and b - a) and least >= 0.5
    return not is_reordered and not is_exchange


def _same_occasion(a: Gist, b: Gist) -> bool:
    for name in ("context", "action"):
        first, second = a.evidence.get(name, "")[:600], b.evidence.get(name, "")[:600]
        if first and second and not (a.is_general or b.is_general):
            ours, theirs = words.terms(first), words.terms(second)
            if not (ours <= theirs or theirs <= ours or _agree(first, second, 0.4)):
                return False
    return True
