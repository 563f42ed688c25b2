"""What an entry says, whatever its dialect, with the keys by which it is compared."""

from __future__ import annotations

import re
from typing import NamedTuple

from promoter.journal.entry import DOCUMENT, NATIVE, SELF_IMPROVING, Entry
from promoter.journal.lines import GARBLED
from promoter.journal.vocabulary import Kind
from promoter.rules.error_line import error_line
from promoter.rules.matching import needle, needles_of, unfenced
from promoter.rules.normalising import normalised
from promoter.rules.scope import states_general_scope
from promoter.text import words
from promoter.text.imperative import is_imperative, states_a_rule

_WORDED = ("problem", "cause", "fix", "action", "context")
_GUESS = r"(?i)\W{0,4}(?:try|maybe|perhaps|possibly|investigate|consider|check (?:if|whether))\b"
_OVERRULED = (
    r"(?i)\b(?:did not|didn't) (?:help|work)|\breal (?:cause|fix)|\bactual(?:ly| fix)|实际上"
)
_VAGUE = """address analyze appropriate attention automatically be best better careful
    carefully cause check completed continue correct correctly debug details ensure
    error everything fix follow further future good handle improve information
    investigate issue keep later log manually message monitor more necessary needed next
    ok output practices problem properly resolve retry review root see successfully task
    things time try underlying verify well work 检查 排查 注意 问题 错误 修复"""


class Gist(NamedTuple):
    """`evidence` may hold problem, error, cause, fix, action, context, resolution and two keys."""

    is_error: bool
    evidence: dict[str, str]
    problem_key: str
    error_key: str
    fix_key: str
    needles: list[str]
    is_general: bool
    is_vague: bool
    is_garbled: bool


def gist_of(entry: Entry, kind: Kind) -> Gist:
    is_error = kind.promote == "fix"
    evidence = _of_error(entry) if is_error else _of_learning(entry, kind)
    evidence["pattern"] = entry.first("pattern_key")
    gist = from_evidence(is_error, {name: text for name, text in evidence.items() if text})
    return gist._replace(is_garbled=True) if entry.flaw else gist


def from_evidence(is_error: bool, evidence: dict[str, str]) -> Gist:
    is_garbled = any(GARBLED in evidence.get(name, "") for name in _WORDED)
    evidence = {name: text for name, text in evidence.items() if GARBLED not in text or is_garbled}
    get = evidence.get
    fix = get("fix", "")[:1000]
    return Gist(
        is_error=is_error,
        evidence=evidence,
        problem_key=words.key(get("problem", get("cause", ""))[:600]),
        error_key=_error_key(get("error", "")),
        fix_key=words.key(fix),
        needles=needles_of(evidence) if is_error else [],
        is_general=any(
            states_general_scope(get(name, ""), is_error and name in ("problem", "cause"))
            for name in _WORDED
        ),
        is_vague=bool(fix) and len(fix) < 200 and words.terms(fix) <= words.terms(_VAGUE),
        is_garbled=is_garbled,
    )


def _error_key(error: str) -> str:
    if not error:
        return ""
    text = unfenced(error)
    line = normalised(error_line(text) or " ".join(text.split()), keep_numbers=True)
    return needle(line) or f"?{words.key(line)}"


def _of_error(entry: Entry) -> dict[str, str]:
    if entry.dialect in (NATIVE, DOCUMENT):
        fix = entry.first("solution", "rule")
    else:
        fix = _action(entry) or entry.first("rule", "solution", "action")
    resolution = entry.first("resolution")
    notes = re.sub(r"(?s)^.*?\bNotes?\W{1,6}(?<![`\"'(])", "", resolution, count=1)
    if notes == resolution and "**Resolved" in resolution:
        notes = ""
    if notes and (not fix or re.match(_GUESS, fix) or re.search(_OVERRULED, notes)):
        fix, notes = notes, ""
    if not fix and entry.dialect != NATIVE and is_imperative(entry.title):
        fix = _listed_rules(entry) or entry.title
    pasted = entry.prose if entry.prose.startswith("```") else ""
    return {
        "problem": entry.title or entry.first("summary", "symptom") or _opening(entry),
        "error": entry.first("error", "symptom" if entry.title else "error") or pasted,
        "cause": entry.first("cause"),
        "fix": fix,
        "context": entry.first("context"),
        "resolution": notes,
        "signature": entry.first("signature"),
    }


def _of_learning(entry: Entry, kind: Kind) -> dict[str, str]:
    if entry.dialect == SELF_IMPROVING and "summary" in entry.fields:
        action = entry.first("action", "rule", "solution")
        return {"fix": entry.fields["summary"], "action": action, "context": entry.first("context")}
    if entry.dialect == NATIVE:
        fix = entry.first("content", "rule", "summary") or ("" if kind.needs else entry.title)
        return {"problem": entry.title, "fix": fix, "context": entry.first("context", "details")}
    action = _action(entry)
    fix = action or entry.first("rule", "solution", "action", "content", "summary")
    if not fix and is_imperative(entry.title):
        fix = _listed_rules(entry) or entry.title
    elif not fix and entry.dialect == "bullets" and states_a_rule(entry.prose):
        fix = entry.prose
    return {
        "problem": entry.title or entry.first("symptom") or _opening(entry),
        "cause": entry.first("cause", "rule" if action else "cause"),
        "fix": fix,
        "context": entry.first("context"),
    }


def _action(entry: Entry) -> str:
    """Beside what was learned, which only describes, the action is the rule."""
    is_beside_a_finding = "rule" in entry.fields and not is_imperative(entry.fields["rule"])
    return entry.first("action") if is_beside_a_finding else ""


def _listed_rules(entry: Entry) -> str:
    """Instructions that are listed under an instruction say what it means."""
    items = re.findall(r"(?m)^(?:[-*+]|\d{1,3}[.)]) +(.*(?:\n +\S.*)*)", entry.prose)
    is_a_list = "```" not in entry.prose and any(map(states_a_rule, items))
    return "\n".join(f"- {item}" for item in items) if is_a_list else ""


def _opening(entry: Entry) -> str:
    """A list item that has its fix on a line below opens with the situation."""
    first, _, below = entry.prose.partition("\n")
    fix = entry.first("rule", "solution", "action").partition("\n")[0]
    is_above_its_fix = entry.dialect == "bullets" and fix and fix in below
    return first if is_above_its_fix else ""
