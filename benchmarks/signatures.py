"""Precision and recall of failure signatures, over every pair of captured failures."""

from __future__ import annotations

import json
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from promoter.rules.signature import signature

CORPORA = ("cases", "held_out")


class Score(NamedTuple):
    cases: int
    precision: float
    recall: float
    mistakes: list[str]


def score(corpus: str) -> Score:
    captured = Path(__file__).parent / "failures" / f"{corpus}.jsonl"
    failures = [json.loads(line) for line in captured.read_text("utf-8").splitlines()]
    signed = [(one["case"], signature(one["command"], one["error"])) for one in failures]
    right, mistakes = 0, []
    matched = same = 0
    for (case, ours), (other_case, theirs) in combinations(signed, 2):
        is_match, is_same = bool(ours) and ours == theirs, case == other_case
        matched += is_match
        same += is_same
        right += is_match and is_same
        if is_match != is_same:
            mistakes.append(f"{case} / {other_case}\n  {ours}\n  {theirs}")
    return Score(same, right / matched, right / same, mistakes)


if __name__ == "__main__":
    for name in CORPORA:
        result = score(name)
        print(*result.mistakes, sep="\n")
        print(
            f"{name}: {result.cases} cases, "
            f"precision {result.precision:.1%}, recall {result.recall:.1%}"
        )
