"""Tells an instruction from a description."""

from __future__ import annotations

import re

_VERBS = frozenset(
    """add allow always apply ask assert attach avoid await back batch build bump cache
    call capture catch change check choose cite clean clear close commit compare configure
    confirm consider convert copy cover create cut declare define delete deploy describe
    detect disable do document don't drop edit emit enable enforce ensure escape examine
    exclude expect explain export extract favor favour fetch filter find finish fix flush
    follow format generate give group guard handle hide ignore import include inspect
    install invoke isolate keep label leave let limit link list load lock log look make
    mark match measure merge migrate mock move name never normalize note omit only open
    parse pass pick pin point prefer present preserve print protect provide pull push put
    quote re-read re-run read rebase rebuild record redact reduce refactor regenerate
    reject remember remind remove rename replace report reproduce require rerun reset
    resolve respect restart restore retry return reuse revert review rotate run sanitize
    save scope search send separate serve set show skip scope specify split stage start
    state stay stop store stub submit switch sync tag take tell test think throw trace
    track treat trim trust try turn unset update upgrade use validate verify wait wipe
    work wrap write toujours jamais ne utiliser vérifier éviter siempre nunca usar sempre
    immer nie niemals alltid aldrig använd""".split()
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
    text = text[:400].replace("’", "'").replace("*", "").replace(": ", " ", 1).strip()
    condition = re.match(_CONDITION, text)
    words = (condition[1] if condition else text).split()
    if not words or words[0].lower() not in _VERBS:
        return False
    if words[0].lower() in ("always", "never", "don't", "avoid", "prefer", "use"):
        return len(words) > 1
    is_title_case = len(words) < 5 and all(word[0].isupper() or word == "&" for word in words)
    is_noun_phrase = is_title_case or (len(words) == 3 and words[1] in ("and", "&", "/", "+"))
    return len(words) > 2 and not is_noun_phrase and not re.match(_DESCRIBES, " ".join(words))


def line_states_a_rule(line: str) -> bool:
    """Looks past a Markdown line's bullet, label and link, at each of its clauses."""
    clauses = re.split(r"\]\([^)]*\)|[.:;]\**\s|\s[—–-]\s", line[:2000])
    return any(states_a_rule(re.sub(r"^\W+", "", clause)) for clause in clauses)


def states_a_rule(text: str) -> bool:
    return is_imperative(text) or bool(re.search(_OBLIGES, text[:1000].replace("’", "'")))
