"""Words for comparing texts. Chinese and Japanese are compared by pairs of characters."""

from __future__ import annotations

import re
from collections.abc import Set
from functools import lru_cache

_CJK = "\u3040-\u30ff\u3400-\u9fff"
_TOKEN = r"-{0,2}\w+(?:[./'-]\w+)*[+#]*|[=!<>]=+|&&|\|\||\?\?"
_NO_PLURALS = ("ss", "us", "js", "https")
_NOISE = frozenset(
    """a an the is are was were be been please always just again should must also still""".split()
)
_GLUE = frozenset(
    """about all and any as at but by can do does each for from had has have i if in into it its
    make of on or our so such sure than that their them then there these they this those to use
    used using via we what when which while will with would you your""".split()
)


@lru_cache(maxsize=4096)
def sequence(text: str) -> tuple[str, ...]:
    """Every word that carries meaning, in order."""
    text = text.lower()
    if text.isascii():
        return tuple([_stem(w) for w in re.findall(_TOKEN, text) if w not in _NOISE])
    found: list[str] = []
    for index, run in enumerate(re.split(f"([{_CJK}]+)", text.replace("’", "'"))):
        if index % 2:
            run = run.replace("的", "").replace("了", "")
            found += [run[i : i + 2] for i in range(max(len(run) - 1, 1)) if run]
        else:
            found += [_stem(word) for word in re.findall(_TOKEN, run) if word not in _NOISE]
    return tuple(found)


def as_written(text: str) -> list[str]:
    """What a query is about, in small letters and with no word stemmed. `.env` keeps its dot."""
    from unicodedata import normalize

    found: list[str] = []
    text = normalize("NFC", text.lower().replace("’", "'"))
    for index, run in enumerate(re.split(f"([{_CJK}]+)", text)):
        found += (
            sequence(run) if index % 2 else re.findall(rf"(?:(?<!\S)\.(?=\w))?(?:{_TOKEN})", run)
        )
    found = [word for word in dict.fromkeys(found) if word not in _NOISE]
    return [word for word in found if word not in _GLUE] or found


def key(text: str) -> str:
    """Equal for texts that differ only in case, punctuation, articles and word endings."""
    return " ".join(sequence(text))


@lru_cache(maxsize=4096)
def terms(text: str) -> frozenset[str]:
    """What the text is about."""
    return frozenset(sequence(text)) - _GLUE


def overlap(first: Set[str], second: Set[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0.0


def share(part: Set[str], whole: Set[str]) -> float:
    return len(part & whole) / len(part) if part else 0.0


def has_cjk(text: str) -> bool:
    return not text.isascii() and bool(re.search(f"[{_CJK}]", text))


def without_cjk(text: str) -> str:
    return text if text.isascii() else re.sub(f"[{_CJK}]+", " ", text)


@lru_cache(maxsize=65536)
def _stem(word: str) -> str:
    if word in _GLUE or len(word) < 4 or not word.isalpha() or word.endswith(_NO_PLURALS):
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    for ending in ("ing", "ed", "s"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word[: -len(ending)]
            if ending != "s" and len(word) > 3 and word[-1] == word[-2] and word[-1] not in "ls":
                word = word[:-1]
            break
    return word[:-1] if len(word) > 3 and word.endswith("e") else word
