"""The counts of the followed rules, as text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from promoter.text.shorten import shortened

_RULES_LISTED = 8
_UNCOUNTED_NAMED = 4
_LONGEST_RULE = 150
_WHY_NOT = {
    "no_call_shows_it": "cannot be counted, since tool calls do not show {it}",
    "not_looked_at": "{is} not counted yet; /tidy-memory sets that up",
    "dropped": "{is} not counted, since you dropped the watch",
}
_ONE, _MANY = {"it": "it", "is": "is"}, {"it": "them", "is": "are"}


def listed(rows: Sequence[Mapping[str, Any]]) -> Sequence[Mapping[str, Any]]:
    return rows[:_RULES_LISTED]


def in_status(rows: Sequence[Mapping[str, Any]], others: Sequence[Mapping[str, Any]]) -> list[str]:
    if not rows and all(one["reason"] == "not_looked_at" for one in others):
        return ["Followed: nothing is counted yet; /tidy-memory starts that."] * bool(others)
    lines = ["Followed, worst first:" if rows else "Followed: no rule is counted."]
    for row in listed(rows):
        lines += [f"  {row['id']}  {shortened(row['text'], _LONGEST_RULE)}"]
        lines += [f"      {line}" for line in about_one(row, breaches=1)]
    if more := len(rows[_RULES_LISTED:]):
        lines.append(f"  … and {more} more. `promote-memory show ID` shows one; --json lists all.")
    return [*lines, *(f"  {line}" for line in what_is_not_counted(others, _UNCOUNTED_NAMED))]


def about_one(row: Mapping[str, Any], breaches: int | None) -> list[str]:
    """With the latest `breaches`, or with all."""
    label = "Last broken" if breaches == 1 else "Broken"
    return [
        f"{row['summary'][0].upper()}{row['summary'][1:]}",
        f"{'Guard' if row['is_guarded'] else 'Watch'}: {row['check']}",
        *(f"{label} {one['at'][:10]}  {one['call']}" for one in row["breaches"][:breaches]),
    ]


def in_show(result: Mapping[str, Any]) -> list[str]:
    if row := result["followed"]:
        warning = [f"Warning: {result['warning']}"] * bool(result["warning"])
        return [*about_one(row, breaches=None), *warning]
    why_not = result["not_counted"]
    return [f"It {_WHY_NOT[why_not].format_map(_ONE)}."] if why_not else []


def what_is_not_counted(others: Sequence[Mapping[str, Any]], named: int = 0) -> list[str]:
    """It names up to `named` of each sort, lessons first, unless they only wait for a watch."""
    lines = []
    for reason, words in _WHY_NOT.items():
        lessons, their_lines = (
            [one["id"] for one in others if (one["reason"], one["is_lesson"]) == (reason, sort)]
            for sort in (True, False)
        )
        counts, ids = (
            (("lesson", len(lessons)), ("loaded line", len(their_lines))),
            lessons + their_lines,
        )
        if which := " and ".join(f"{n} {name}{'s' * (n > 1)}" for name, n in counts if n):
            names = ", ".join([*ids[:named], *["…"] * bool(ids[named:])])
            ending = f": {names}" if named and reason != "not_looked_at" else "."
            lines.append(f"{which} {words.format_map(_MANY if ids[1:] else _ONE)}{ending}")
    return lines
