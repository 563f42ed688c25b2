"""What a rule's own words say about the guard that fits it."""

from __future__ import annotations

import re

from promoter.lessons.guard import Guard, has_needs
from promoter.rules.command_patterns import Commands
from promoter.rules.program_runs import Runs
from promoter.text.inert import as_typed

_EXCEPTIONS = (
    r"(?i)\b(?:unless|except|only (?:when|if|after|on)|until|without (?:ask|my|permission|being)"
    r"|ask(?:ing)? (?:me |the user )?(?:first|before))|除非|除了|先问|询问"
)
_FORBIDDING = (
    r"(?i)\b(?:never|not|no|nor|avoid|stop|instead of|rather than|forbidden)\b|n['’]t\b|不|禁止|别"
)
_CLAUSE_ENDS = r"[;:；。，]|[.!]\s|,\s(?!`|or\b|nor\b)|\s[—–-]\s|\s\(|\)\s|\bbut\b"


def has_exceptions(rule: str) -> bool:
    return bool(re.search(_EXCEPTIONS, rule))


def sparing_what_it_prescribes(guard: Guard, rule: str) -> Guard:
    """A guard against `pytest` must not deny the `uv run pytest` that its rule asks for."""
    if "command" not in guard or "except" in guard or has_needs(guard) or guard.get("remind"):
        return guard
    wide, narrow = (Commands(guard["command"], is_wide) for is_wide in (True, False))
    spared: list[str] = []
    for clause in re.split(_CLAUSE_ENDS, as_typed(rule)):
        words = re.sub(r"[`\"'*,.]+(?!\w)|[`\"*]", " ", re.split(_FORBIDDING, clause)[0]).split()
        for start in range(len(words)):
            runs = Runs(" ".join(words[start : start + 6]), "/")
            if not narrow.runs_among(runs) and (found := wide.runs_among(runs)):
                length = len(runs.all[0].arguments) - len(found[0].arguments)
                spared.append(" ".join(words[start : start + (length or 2)]))
    return {**guard, "except": list(dict.fromkeys(spared))} if spared else guard
