"""Finds the rules in force that some words, or a FILE:LINE, stand for."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from promoter.review.word_matches import occurrences
from promoter.text import words
from promoter.workspace.rules_in_force import Rule, rules_that_may_load
from promoter.workspace.workspace import Workspace


class Found(NamedTuple):
    """`is_certain`: one rule has more of the words than any other, and at least half of them."""

    rules: list[Rule]
    is_certain: bool


def rules_with_words(workspace: Workspace, query: str) -> Found:
    """Those that have most of the words, the closest first."""
    rules, terms = rules_that_may_load(workspace.lines), words.as_written(query)
    texts = [f"{rule.lesson.title} {rule.text}" if rule.lesson else rule.text for rule in rules]
    matched: Counter[int] = Counter()
    closeness = dict.fromkeys(range(len(rules)), 0.0)
    for counts in occurrences(terms, texts) if terms else ():
        matched.update(counts.keys())
        for index, count in counts.items():
            closeness[index] += min(count, 1) / len(counts)
    most = max(matched.values(), default=0)
    best = [index for index in matched if matched[index] == most]
    best.sort(key=lambda index: (-closeness[index], len(texts[index]), index))
    return Found([rules[index] for index in best], len(best) == 1 and most * 2 >= len(terms))
