"""The counts of the followed rules, as text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from promoter.text.shorten import shortened

_RULES_LISTED = 8
_LONGEST_RULE = 150
_WHY_NOT = {
    "no_call_shows_it": "cannot be counted, since tool calls do not show {it}",
    "not_looked_at": "{has} no watch yet; /tidy-memory writes them",
    "dropped": "{is} not counted, since you dropped the watch",
}
_ONE, _MANY = {"it": "it", "has": "has", "is": "is"}, {"it": "them", "has": "have", "is": "are"}


def in_status(rows: Sequence[Mapping[str, Any]], others: Sequence[Mapping[str, Any]]) -> list[str]:
    """Rules that have had no occasion are summed up."""
    if not rows and all(one["reason"] == "not_looked_at" for one in others):
        return ["Followed: nothing is counted yet; /tidy-memory starts that."] * bool(others)
    lines = ["Followed, worst first:"]
    listed = [row for row in rows if row["occasions"] or row["is_guarded"]][:_RULES_LISTED]
    listed += [row for row in rows if row not in listed][: _RULES_LISTED - len(listed)]
    for row in listed:
        lines += [f"  {row['id']}  {shortened(row['text'], _LONGEST_RULE)}"]
        lines += [f"      {line}" for line in about_one(row, breaches=1)]
    if more := len(rows) - len(listed):
        lines.append(
            f"  … and {more} more. `promote-memory show ID` has any one; --json lists all."
        )
    return [*lines, *(f"  {line}" for line in what_is_not_counted(others))]


def about_one(row: Mapping[str, Any], breaches: int) -> list[str]:
    return [
        f"{row['summary'][0].upper()}{row['summary'][1:]}",
        f"{'Guard' if row['is_guarded'] else 'Watch'}: {row['check']}",
        *(f"Broken {one['at'][:10]}  {one['call']}" for one in row["breaches"][:breaches]),
    ]


def in_show(row: Mapping[str, Any] | None, why_not: str | None) -> list[str]:
    if row:
        return about_one(row, breaches=len(row["breaches"]))
    return [f"It {_WHY_NOT[why_not].format_map(_ONE)}."] if why_not else []


def what_is_not_counted(others: Sequence[Mapping[str, Any]]) -> list[str]:
    lines = []
    for reason, words in _WHY_NOT.items():
        are_lessons = [one["is_lesson"] for one in others if one["reason"] == reason]
        counts = (("lesson", sum(are_lessons)), ("loaded line", are_lessons.count(False)))
        if which := " and ".join(f"{n} {name}{'s' * (n > 1)}" for name, n in counts if n):
            lines.append(f"{which} {words.format_map(_MANY if are_lessons[1:] else _ONE)}.")
    return lines
