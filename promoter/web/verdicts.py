"""What a project's results amount to, as the clauses of one sentence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from promoter.verbs.shared.status_text import counted

# A finding with one of these codes says that a rule loads and has not helped.
NOT_WORKING = ("recurring", "said_again")


class Clause(NamedTuple):
    """`section` is the id of the part of the page that has the detail."""

    text: str
    section: str


class Verdict(NamedTuple):
    tone: str
    clauses: list[Clause]


def verdict_of(status: Mapping[str, Any], inbox: Mapping[str, Any]) -> Verdict:
    """It is good only where `status` would open with "Nothing needs attention"."""
    found = [*status["findings"], *status["advice"]]
    secrets = sum(one["code"] == "secret" for one in found)
    failing = {one["id"] for one in status["followed"] if one["standing"] == "often_broken"}
    failing |= {_subject(one) for one in found if one["code"] in NOT_WORKING}
    others = sum(one["code"] not in ("secret", *NOT_WORKING) for one in found)
    unloaded = sum(not one["loaded"] for one in status["lessons"])
    faults = _clauses(
        (secrets, "line looks like a secret", "lines look like secrets", "urgent"),
        (len(failing), "rule is not working", "rules are not working", "not-working"),
        (unloaded, "lesson does not load", "lessons do not load", "findings"),
        (others, "finding needs a look", "findings need a look", "findings"),
        (len(status["warnings"]), "warning needs reading", "warnings need reading", "urgent"),
    )
    ready = status["entries"].get("ready", 0)
    waiting = _clauses(
        (len(inbox["items"]), "decision waits for you", "decisions wait for you", "inbox"),
        (ready, "entry is ready to promote", "entries are ready to promote", "candidates"),
    )
    if faults or waiting:
        return Verdict("attention" if faults else "neutral", [*faults, *waiting])
    if any(status["unread"].values()):
        return Verdict("neutral", [Clause("some of your messages are not read yet", "")])
    if status["tidy"]:
        return Verdict("neutral", [Clause("a tidy is due", "")])
    return _all_is_well(status["lessons"], status["followed"])


def _all_is_well(lessons: Sequence[Any], followed: Sequence[Mapping[str, Any]]) -> Verdict:
    kept = sum(one["standing"] == "followed" for one in followed)
    good = _clauses(
        (len(lessons), "lesson loads", "lessons load", "lessons"),
        (kept, "counted rule is followed", "counted rules are followed", "counted"),
    )
    calm = Clause("nothing needs attention", "")
    if not good:
        return Verdict("neutral", [Clause("there is no lesson yet", ""), calm])
    return Verdict("good", [*good, calm])


def _subject(finding: Mapping[str, Any]) -> str:
    return str(finding["show"] or f"{finding['file']}:{finding['line']}")


def _clauses(*counts: tuple[int, str, str, str]) -> list[Clause]:
    return [Clause(counted(n, one, many), section) for n, one, many, section in counts if n]
