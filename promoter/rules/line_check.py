"""Whether a line that was worded by rule is whole, and can be followed without its entry."""

from __future__ import annotations

import re

from promoter.rules.titles import echoes
from promoter.rules.wording import AIM, CONDITION, EXCEPTION, OUR_ASIDE, SEE_NOTE, flattened
from promoter.text import words
from promoter.text.imperative import is_imperative, states_a_rule

_CODE = r"`[^`]*`"
_POINTS_AWAY = (
    r"(?i)\b(?:see|as|same as|shown|described|listed|mentioned|steps?|code|commands?|snippet"
    r"|example|the) (?:above|below)\b(?! (?:\d|the\b|an?\b))"
    r"|\b(?:as follows|like (?:this|so)|the following(?: \w+)?)\W*$"
    r"|^(?:ditto|same as (?:before|last))|见上|同上|如上|见下|如下\W*$|上記|下記"
)
_BARE_PRONOUN = (
    r"(?i)(?:it|they|(?:this|that|these|those) (?:is|was|are|were|must|should|will|can|needs?))\b"
    r"|(?:(?:always|never|don't|do not) )?\w+ (?:it|them|(?:this|that)(?=\W*$"
    r"| (?:again|first|before|after|in|on|when|instead)\b))\b"
)
_CHANGED = """added adjusted bumped changed completed converted corrected created extracted
    finished fixed implemented introduced made merged migrated modified moved patched refactored
    removed renamed replaced reverted rewrote shipped started switched updated upgraded wrapped
    wrote ajouté corrigé remplacé supprimé"""
_REPORTS_A_CHANGE = (
    rf"(?i)(?:(?:i|we)(?:'ve| have)? )?(?:{'|'.join(_CHANGED.split())})\b"
    # "Renamed files must be staged" is a rule.
    r"(?!(?: \w+){1,2}(?::| (?:must|should|needs?|is|are|can|do|have)\b))"
    r"|(?:[^\s,.;]+ ){1,5}"
    r"(?:now \w+s|(?:has|have) been \w+ed|(?:was|were) (?:fixed|added|changed))\b"
    r"|已(?:经|修|添|将|改|在|更|完)|(?:修复|添加|修改|增加|新增|更新|删除|完成)了|.*(?:しました|済み)。?$"
)
_PROGRESS = (
    r"(?i)^(?:todo|wip|done|next(?: steps?| up)?|in progress|status|remaining)\s*[:—]"
    r"|\b(?:still (?:needs? to|have to|to do)|(?:in the|for the) next session|left to do"
    r"|(?:must|should|will|need to) [^,.;]{1,40} (?:next|tomorrow)\W*$)|^(?:下一步|待办)"
)
_DESCRIBES = r"(?i)(?:the|each|every|an?|there|our|my|some|most|i)\s"
_EMPTY_TITLE = words.terms("bug entry error failed failure fix issue lesson misc note problem run")


def flaw_of(
    title: str,
    rule: str,
    evidence: dict[str, str],
    *,
    is_native: bool,
    is_error: bool,
    has_recurred: bool,
) -> str:
    """What is wrong with the line, or nothing. A native entry's own short words are trusted."""
    source = evidence.get("action") or evidence.get("fix")
    if not source:
        return ""
    own = re.sub(OUR_ASIDE, "", rule)
    prose = re.sub(_CODE, "`code`", own)
    is_trusted = is_native and len(source) <= AIM
    if re.search(_POINTS_AWAY, prose) and not (is_trusted and len(words.terms(own)) > 3):
        return "its line would point to text that is not in it"
    if not is_trusted and _is_cut(f"{title} {rule}", own, source):
        return "its line would leave out part of what to do"
    if is_native:
        return ""
    if re.search(_PROGRESS, prose):
        return "it reads as a progress note"
    instructs = _instructs(prose) or is_imperative(title)
    if re.match(_REPORTS_A_CHANGE, prose) and not instructs and not (is_error and has_recurred):
        return "it only reports a change that was already made"
    if re.match(_DESCRIBES, prose) and not (instructs or states_a_rule(f"{title}. {prose}")):
        return "its line would not say what to do"
    if _lacks_an_occasion(title, rule, evidence, is_error):
        return "its line would not say when it applies"
    return ""


def _is_cut(line: str, rule: str, source: str) -> bool:
    if rule == SEE_NOTE or rule.count("…") > source.count("…"):
        return True
    kept = words.terms(line)
    exceptions = (match[1] or match[2] for match in re.finditer(EXCEPTION, source))
    if any(not words.terms(exception) <= kept for exception in exceptions):
        return True
    steps = re.findall(r"(?m)(?:^\s{0,3}\d[.)]|\. Then,?) +((?:(?!\. ).)+)", source)
    if steps and words.share(words.terms(flattened(steps[-1])), kept) < 0.5:
        return True
    introduces_code = re.match(r"[^\n]{0,60}[:：]\s*```", source)
    return bool(introduces_code) and "`" not in rule


def _instructs(prose: str) -> bool:
    """Some clause is a lasting instruction. "Must" alone may be about today's work."""
    clauses = re.split(r"[.;:,] | — | so | then ", prose)
    return any(map(is_imperative, clauses)) or bool(
        re.search(r"(?i)\b(?:always|never|toujours|jamais)\b|必须|不要|务必", prose)
    )


def _lacks_an_occasion(title: str, rule: str, evidence: dict[str, str], is_error: bool) -> bool:
    subject = {term for term in words.terms(title) - _EMPTY_TITLE if not term[0].isdigit()}
    if re.match(_BARE_PRONOUN, rule) and (not subject or echoes(title, rule)):
        return True
    if not is_error or re.search(OUR_ASIDE, rule):
        return False
    if title.endswith("…") and "…" not in evidence.get("problem", ""):
        return len(subject) < 6 and not re.match(CONDITION, rule)
    return not subject and not re.search(CONDITION, rule)
