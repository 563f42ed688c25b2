"""Whether an open entry qualifies, and why or why not."""

from __future__ import annotations

from typing import Final, Literal

from promoter import clock
from promoter.journal.entry import NATIVE, Entry
from promoter.journal.vocabulary import Kind
from promoter.rules.gist import Gist

VerdictCode = Literal[
    "qualified",
    "incomplete",
    "unconfirmed",
    "too_young",
    "heard",
    "held",
    "conflict",
    "budget",
    "closed",
]
QUALIFIED: Final = "qualified"
WAITING_DAYS = 7
_NAMES = {"cause": "root cause", "context": "applicable context"}


def judge(
    entry: Entry, gist: Gist, kind: Kind, occurrences: int, today: str
) -> tuple[VerdictCode, str]:
    """The verdict's code and reason."""
    if gist.is_garbled:
        return "incomplete", entry.flaw or "its text is garbled; save the journal as UTF-8"
    if not kind.promote:
        return "held", f"a {kind.name} is recorded, not promoted"
    if "said_again" in entry.fields:
        return QUALIFIED, "you said it in two conversations or more"
    if entry.status == "heard":
        return "heard", "you said it once; it is promoted when you say it again, or keep it"
    if entry.status == "unknown":
        word = entry.written_status
        return (
            "unconfirmed",
            f"its status ({word}) is unknown; add it to `statuses` in the settings",
        )
    if gist.is_error and occurrences > 1 and (gist.problem_key or gist.error_key):
        lacking = "" if gist.fix_key else ", with no fix yet"
        return QUALIFIED, f"the same error appears {occurrences} times{lacking}"
    if missing := _missing(entry, gist, kind):
        return "incomplete", f"no {' and no '.join(missing)}"
    if entry.status != "open":
        is_native = entry.dialect == NATIVE
        if gist.is_error:
            return QUALIFIED, "cause and solution are filled" if is_native else "it has a fix"
        is_classic = is_native and "context" in kind.needs
        return QUALIFIED, "content and context are filled" if is_classic else "it states a rule"
    if gist.is_error:
        return "unconfirmed", f"still {entry.written_status}: waits for a confirmed fix or a repeat"
    if not entry.date:
        return "too_young", f"still {entry.written_status}, and it has no date to count from"
    age = clock.days_between(entry.date, today)
    if age < WAITING_DAYS:
        return (
            "too_young",
            f"still {entry.written_status}, {max(age, 0)} of {WAITING_DAYS} days old",
        )
    return QUALIFIED, f"complete, and open for {age} days"


def _missing(entry: Entry, gist: Gist, kind: Kind) -> list[str]:
    evidence = gist.evidence
    if entry.dialect == NATIVE and kind.needs:
        aliases = {"solution": "fix", "content": "fix"}
        needed = (name for name in kind.needs if name not in entry.fields)
        return [_NAMES.get(n, n) for n in needed if aliases.get(n, n) not in evidence]
    if not gist.is_error:
        return [] if "fix" in evidence else ["stated rule"]
    is_its_title = evidence.get("fix") == entry.title
    explains = is_its_title or entry.first("cause", "summary", "symptom", "error", "rule")
    return [*([] if explains else ["root cause"]), *([] if "fix" in evidence else ["solution"])]
