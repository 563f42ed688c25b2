"""Shortens text at its own joints: never inside a word, a command or a negation."""

from __future__ import annotations

import re

# A whole sentence beats a cut one, so it may run this far over.
GRACE = 1.5

_KEPT_WHOLE = r"`[^`]*`|\([^()]{0,200}\)|（[^（）]{0,200}）|\"[^\"]{0,200}\"|“[^“”]{0,200}”"
_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<!vs)(?<![ .]\d)(?<!\.)[.!?](?= )|[。！？]"
_CLAUSE_END = (
    r"[,;:](?= )|[，；：]|(?= [—–→] "
    r"| (?:but|because|so|which|while|unless|except|instead of|rather than|even) )"
)
_NEGATION = (
    r"(?i)\b(?:not|never|no|unless|except|without|avoid|only|instead of|rather than|jamais|pas)\b"
    r"|n't|不|别|勿|禁止|除非|ない|ません"
)
_CONDITION = r"(?i)(?:when(?:ever)?|if|before|after|for|in|on|even|while|once|quand|si)\b|[在当如]"
_DANGLING = frozenset(
    """a an and are at be by does for from in is must of on or run should that the to under use was
    were with""".split()
)
_PUNCTUATION = ",;:.，；：。 "


def sentences(text: str) -> list[str]:
    return [piece.strip() for piece in _split(text[:4000], _SENTENCE_END) if piece.strip()]


def shortened(text: str, limit: int) -> str:
    """As many whole sentences as fit; failing that, the first one's leading clauses."""
    if len(text) <= limit:
        return text
    first, *rest = _split(text[:4000], _SENTENCE_END)
    if len(first) > limit * GRACE:
        first = _without_asides(first)
        return first if len(first) <= limit * GRACE else _clauses(first, limit)
    for index, sentence in enumerate(rest):
        is_caveat = index == 0 and re.search(_NEGATION, sentence)
        if len(first + sentence) > limit * (GRACE if is_caveat else 1):
            break
        first += sentence
    return first.strip()


def headline(text: str, limit: int) -> str:
    """The leading clauses, as a label for a text that follows."""
    if len(text) <= limit:
        return text
    kept, rest = _leading(_without_asides(_split(text[:1000], _SENTENCE_END)[0]), limit)
    if len(kept) > limit * GRACE or (rest and len(kept) < limit / 4):
        return _words(kept + "".join(rest), limit)
    is_reversed_later = any(re.match(r" (?:unless|except) ", clause) for clause in rest)
    return kept.rstrip(_PUNCTUATION) + "…" * is_reversed_later


def _without_asides(sentence: str) -> str:
    def kept(match: re.Match[str]) -> str:
        return match[0] if match[0][0] == "`" or re.search(_NEGATION, match[0]) else ""

    return re.sub(r"`[^`]*`| \([^()]{12,200}\)", kept, sentence)


def _leading(sentence: str, limit: int) -> tuple[str, list[str]]:
    """A condition alone says nothing, so the clause that it governs always comes with it."""
    kept, *rest = _split(sentence, _CLAUSE_END)
    if rest and re.match(_CONDITION, kept) and limit > 60:
        kept += rest.pop(0)
    while rest and len(kept + rest[0]) <= limit:
        kept += rest.pop(0)
    return kept, rest


def _clauses(sentence: str, limit: int) -> str:
    kept, rest = _leading(sentence, limit)
    has_caveat = any(re.search(_NEGATION, clause) for clause in rest)
    if len(kept) > limit * (1 if has_caveat else GRACE):
        short = _words(kept, limit).rstrip("…")
        if not short:
            return "…"
        kept, rest = short, [kept[len(short) :], *rest]
    if not rest:
        return kept
    kept = kept.rstrip(_PUNCTUATION) + "…"
    for clause in rest:
        if negation := re.search(_NEGATION, clause):
            caveat = clause if len(clause) < limit * 0.6 else clause[negation.start() :]
            caveat = caveat.strip(",;:，；： ")
            return f"{kept} {caveat}" if len(caveat) < limit * 0.6 else kept
    return kept


def _words(text: str, limit: int) -> str:
    words = _split(text, "(?= )|[、]")
    count, length = 0, 0
    while count < len(words) and length + len(words[count]) <= limit:
        length += len(words[count])
        count += 1
    if count == len(words):
        return text
    end = count
    while end > 1 and not _may_cut(words, end):
        end -= 1
    if end <= 1 and any(word.startswith(" -") for word in words):
        return "…"
    if end:
        return "".join(words[: end if end > 1 else count]) + "…"
    is_unspaced_script = not text[:limit].isascii() and "`" not in text[:limit]
    return text[:limit].rstrip("不别勿") + "…" if is_unspaced_script else "…"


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
