"""The rules in force that the agent is shown beside a page's records."""

from __future__ import annotations

from typing import Any

from promoter.agent.answers import clipped, fitting
from promoter.text import words
from promoter.workspace.rules_in_force import Rule


def worded_records(earlier: dict[str, dict[str, Any]], do: str) -> list[dict[str, Any]]:
    """The rules that the agent worded on earlier pages, which it need not remember."""
    return [
        {"id": name, "rule": clipped(f"{one.get('title', '')}: {one['rule']}".lstrip(": "), 240)}
        for name, one in earlier.items()
        if one["do"] == do and "rule" in one
    ]


def nearest_rules(
    rules: list[Rule], more: list[dict[str, Any]], records: list[dict[str, Any]], limit: int
) -> list[dict[str, Any]]:
    """All of them, and the `more`, when they fit; otherwise those nearest to the records."""
    subjects = [
        words.terms(" ".join(value for value in record.values() if isinstance(value, str)))
        for record in records
    ]
    shown = [
        {
            "id" if rule.lesson else "at": rule.short_where or rule.where,
            "rule": clipped(rule.text, 240),
        }
        for rule in rules
    ] + more

    def distance(record: dict[str, Any]) -> float:
        terms = words.terms(record["rule"])
        return -max((words.overlap(terms, subject) for subject in subjects), default=0)

    kept = set(map(id, fitting(sorted(shown, key=distance), limit)))
    return [record for record in shown if id(record) in kept]
