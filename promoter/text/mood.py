"""Tells an instruction from a description."""

from __future__ import annotations

import re

_VERBS = frozenset(
    """add always apply ask assert avoid await back build call check choose clean clear close
    commit compare configure confirm convert copy create declare define delete disable do document
    don't enable ensure escape exclude follow format generate give guard handle ignore import
    include install keep leave let load lock log make mark match merge mock move name never only
    open pass pin prefer present preserve push put quote read rebase rebuild record remember
    remove rename replace require reset restart return review run save search send set show skip
    sort split start stop store switch take test treat update upgrade use validate verify wait
    wrap write toujours jamais ne utiliser vérifier éviter siempre nunca usar sempre immer nie
    niemals alltid aldrig använd""".split()
)
_OBLIGES = (
    r"(?i)\b(?:must|should|never|always|don't|do not|doit|jamais|toujours|muss|ska)\b"
    r"|必须|必須|不要|禁止|务必|應該|应该|不能|不得|一定要|避免|优先|必ず|べき|しないこと|すること"
    r"|ください|반드시|할 것|필수|금지"
)
_CONDITION = r"(?i)(?:when(?:ever)?|if|before|after|for|in|on|while|to)\b[^,]{3,160}, (.*)"
_DESCRIBES = (
    r"(?i)\S+ (?:\S+ )?(?:is|was|are|were|fail(?:s|ed|ures?|ing)?|errors?|issues?|bugs?|problems?"
    r"|hangs?|crash\w{0,2}|breaks?|broke\w?|notes?|gotchas)\b"
)


def is_imperative(text: str) -> bool:
    """True of "Pin the image" and "When x, pin it", but not of "Build fails" or "Test Setup"."""
    text = text[:400].replace("’", "'").replace("*", "").strip()
    condition = re.match(_CONDITION, text)
    words = (condition[1] if condition else text).split()
    if not words or words[0].lower() not in _VERBS:
        return False
    if words[0].lower() in ("always", "never", "don't", "avoid", "prefer", "use"):
        return len(words) > 1
    is_noun_phrase = len(words) < 5 and all(word[0].isupper() or word == "&" for word in words)
    return len(words) > 2 and not is_noun_phrase and not re.match(_DESCRIBES, " ".join(words))


def states_a_rule(text: str) -> bool:
    return is_imperative(text) or bool(re.search(_OBLIGES, text[:1000].replace("’", "'")))
