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
        *("tabs spaces", "enable disable", "merge rebase", "single double", "true false"),
        *("include exclude", "allow forbid", "absolute relative", "lf crlf"),
        *("camelcase snake_case kebab-case pascalcase", "uppercase lowercase"),
        *("npm pnpm yarn bun", "pip poetry uv pipenv pdm conda", "maven gradle", "docker podman"),
        *("jest vitest mocha jasmine ava", "pytest unittest", "rspec minitest", "junit testng"),
        *("playwright cypress selenium puppeteer", "webpack vite rollup parcel esbuild"),
        *("black ruff yapf autopep8", "ruff flake8 pylint", "prettier biome", "eslint biome"),
        *("mypy pyright", "postgres mysql sqlite", "postgresql mysql sqlite", "gcc clang"),
    )
)
_ANY_RIVAL = frozenset(name for rivals in _RIVALS for name in rivals)
# Words that say where or when a rule holds, or of whom, and ask for nothing themselves.
_OCCASION = r"\s*(?:when(?:ever)?|if|before|after|while|during|in|on|for)\b|.*[前后後时時中]\s*$"
_SUBJECT = (
    r"(?:(?!\buse\b|用).)+?"
    r"(?:\b(?:must|should)(?: not|n't| never)\b|不要|不能|不得|不应|不可|禁止|切勿)"
)
_SETS_A_VALUE = (
    r"\b(?:use|set|pin|keep|limit|cap|target|require|indent|wrap|stay|is|be|most|least|with"
    r"|size|timeout|version|port|length|width|max\w*)\b|=|[用设設为]"
)
_OCCASION_PHRASE = r"\b(?:when(?:ever)?|if|for|on|in|under)\b.*?(?=[,;]|\b(?:use|set|pin|keep)\b|$)"
_SETTING_VERBS = words.terms("set pin keep")
_VALUE = r"v?\d[\d.]*[a-z]{0,3}"


class Stance(NamedTuple):
    """The terms of each clause that asks for something, and of each that forbids something.

    `occasion` is the part of `asked` that only says when; `values` are the numbers that it sets.
    """

    asks: tuple[frozenset[str], ...]
    forbids: tuple[frozenset[str], ...]
    asked: frozenset[str]
    forbidden: frozenset[str]
    occasion: frozenset[str]
    values: frozenset[str]


@lru_cache(maxsize=4096)
def stance(text: str) -> Stance:
    asks, forbids, occasions = [], [], []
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
        if re.match(_OCCASION, head) or (denied and re.match(_SUBJECT, clause)):
            occasions.append(asks[-1])
        # "Never push without a review" and "don't forget to" ask for something.
        is_double = denied and re.search(
            r"\b(?:without|forget|unless|until|before you)\b|忘", denied[0]
        )
        forbids += [] if is_double else [_terms(text) for text in denied]
    asks, forbids = [part for part in asks if part], [part for part in forbids if part]
    empty: frozenset[str] = frozenset()
    asked, forbidden, occasion = (empty.union(*parts) for parts in (asks, forbids, occasions))
    return Stance(tuple(asks), tuple(forbids), asked, forbidden, occasion, _values(text) & asked)


def contradicts(
    first: str,
    second: str,
    occasions: tuple[str, str] = ("", ""),
    problems: tuple[str, str] = ("", ""),
) -> bool:
    """Rules for different `occasions` may differ, unless each forbids what the other asks for.

    The fixes of different `problems` may set different numbers.
    """
    a, b = stance(first), stance(second)
    if a.values and b.values and _sets_another_value(a, b):
        return not (_differ(occasions) or _differ(problems))
    if not (a.forbids or b.forbids or (a.asked & _ANY_RIVAL and b.asked & _ANY_RIVAL)):
        return False
    if a.forbids and b.forbids and _swapped(a, b):
        return True
    if not (
        (a.forbids and _forbids(a, b)) or (b.forbids and _forbids(b, a)) or _picks_a_rival(a, b)
    ):
        return False
    return not _differ(occasions)


def topics(text: str) -> frozenset[str]:
    """Two rules that contradict each other have one of these in common."""
    said = stance(text)
    return said.asked | said.forbidden | ({"a rival"} if said.asked & _ANY_RIVAL else set())


def _differ(texts: tuple[str, str]) -> bool:
    here, there = map(words.terms, texts)
    return bool(here - there and there - here)


def _values(text: str) -> frozenset[str]:
    if not (re.search(r"\d", text) and re.search(_SETS_A_VALUE, text)):
        return frozenset()
    terms = words.terms(re.sub(_OCCASION_PHRASE, " ", text))
    return frozenset(term for term in terms if re.fullmatch(_VALUE, term))


def _sets_another_value(a: Stance, b: Stance) -> bool:
    """The same words about other numbers. "Node 18" allows "Node 18.2"."""
    ours, theirs = a.values - b.values, b.values - a.values
    subject = a.asked - a.values - _SETTING_VERBS
    return (
        bool(ours and theirs and subject)
        and subject == b.asked - b.values - _SETTING_VERBS
        and not any(x.startswith(f"{y}.") or y.startswith(f"{x}.") for x in ours for y in theirs)
    )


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
    instead = a.asked - a.occasion
    return any(
        words.share(forbidden, asked) >= 0.8
        and words.share(asked, forbidden | a.asked) >= 0.5
        and not forbidden <= b.forbidden
        and not forbidden <= a.asked
        and not (instead and instead <= b.asked)
        for forbidden in a.forbids
        for asked in b.asks
    )


def _picks_a_rival(a: Stance, b: Stance) -> bool:
    return any(
        len(ours) == len(theirs)
        and (len(ours) > 1 or len(a.asks) == len(b.asks) == 1)
        and len(ours ^ theirs) == 2
        and any(ours ^ theirs <= rivals for rivals in _RIVALS)
        for ours in a.asks
        for theirs in b.asks
    )
