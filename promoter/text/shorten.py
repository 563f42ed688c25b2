"""Shortens text at its own joints: never inside a word, a command or a negation."""

from __future__ import annotations

import re

# Whole-sentence rules beat cut ones, so a sentence may run this far over.
GRACE = 1.3

_KEPT_WHOLE = r"`[^`]*`|\([^()]{0,200}\)|（[^（）]{0,200}）|\"[^\"]{0,200}\"|“[^“”]{0,200}”"
_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<!vs)(?<![ .]\d)[.!?](?= )|[。！？]"
_CLAUSE_END = r"[,;:](?= )|[，；：]|(?= [—–→] | (?:and|but|because|so|which|while|unless|except) )"
_NEGATION = (
    r"(?i)\b(?:not|never|no|unless|except|without|avoid|only|instead of|rather than|jamais|pas)\b"
    r"|n't|不|别|勿|禁止|除非|ない|ません"
)
_DANGLING = frozenset("a an and at by for from in of on or run the to use with".split())


def sentences(text: str) -> list[str]:
    return [piece.strip() for piece in _split(text[:4000], _SENTENCE_END) if piece.strip()]


def shortened(text: str, room: int) -> str:
    """As many whole sentences as fit; failing that, the first one's leading clauses."""
    if len(text) <= room:
        return text
    first, *rest = _split(text[:4000], _SENTENCE_END)
    if len(first) > room * GRACE:
        return _clauses(first, room)
    for index, sentence in enumerate(rest):
        is_caveat = index == 0 and re.search(_NEGATION, sentence)
        if len(first + sentence) > room * (GRACE if is_caveat else 1):
            break
        first += sentence
    return first.strip()


def lead(text: str, room: int) -> str:
    """The opening words, as a label."""
    head = _split(_split(text[:1000], _SENTENCE_END)[0], _CLAUSE_END)[0].rstrip(",;:.，；：。 ")
    return head if len(head) <= room * GRACE else _words(head, room)


def _clauses(sentence: str, room: int) -> str:
    kept, *rest = _split(sentence, _CLAUSE_END)
    if len(kept) > room * GRACE:
        short = _words(kept, room).rstrip("…")
        rest.insert(0, kept[len(short) :])
        kept = short
    else:
        while rest and len(kept + rest[0]) <= room:
            kept += rest.pop(0)
    if not rest:
        return kept
    kept = kept.rstrip(",;:，；： ") + "…"
    for clause in rest:
        negation = re.search(_NEGATION, clause)
        if negation:
            caveat = clause if len(clause) < room / 2 else clause[negation.start() :]
            caveat = caveat.strip(",;:，；： ")
            return f"{kept} {caveat}" if len(caveat) < room / 2 else kept
    return kept


def _words(text: str, room: int) -> str:
    words = _split(text, "(?= )|[、]")
    count, length = 0, 0
    while count < len(words) and length + len(words[count]) <= room:
        length += len(words[count])
        count += 1
    if count == len(words):
        return text
    end = count
    while end > 1 and not _may_cut(words, end):
        end -= 1
    if end:
        return "".join(words[: end if end > 1 else count]) + "…"
    is_unspaced_script = not text[:room].isascii() and "`" not in text[:room]
    return text[:room].rstrip("不别勿") + "…" if is_unspaced_script else "…"


def _may_cut(words: list[str], end: int) -> bool:
    last, following = words[end - 1].strip(), words[end].strip()
    in_command = last.startswith(("-", "&", "|")) or following.startswith(("-", "&", "|", "/"))
    in_negation = re.search(_NEGATION, "".join(words[max(end - 4, 0) : end]))
    return not (in_command or in_negation or last.lower() in _DANGLING)


def _split(text: str, joint: str) -> list[str]:
    pieces, start = [], 0
    for match in re.finditer(f"(?P<whole>{_KEPT_WHOLE})|{joint}", text):
        if not match["whole"] and start < match.end() < len(text):
            pieces.append(text[start : match.end()])
            start = match.end()
    return [*pieces, text[start:]]
