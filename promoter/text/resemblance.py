"""Finds the texts that resemble each other most, by the rare words that they share."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Sequence, Set

# A word in more texts than this tells little, and following it would take quadratic time.
_MOST_POSTINGS = 60


class Resemblance:
    """The cosine between sets of words, each word weighted by its rarity."""

    def __init__(self, texts: Sequence[Set[str]]) -> None:
        self._texts = texts
        self._postings: dict[str, list[int]] = defaultdict(list)
        for index, terms in enumerate(texts):
            for term in terms:
                self._postings[term].append(index)
        self._weights = {
            term: math.log(1 + len(texts) / len(found)) ** 2
            for term, found in self._postings.items()
        }
        self._lengths = [math.sqrt(sum(map(self._weights.__getitem__, t))) for t in texts]

    def nearest(
        self,
        index: int,
        count: int,
        least: float,
        may_pair: Callable[[int], bool] = lambda other: True,
    ) -> list[tuple[float, int]]:
        """Up to `count` other texts with a score of `least` or more, best first."""
        shared: dict[int, float] = defaultdict(float)
        for term in self._texts[index]:
            found = self._postings[term]
            for other in found if len(found) <= _MOST_POSTINGS else ():
                shared[other] += self._weights[term]
        # Rounded, since the order in which a set is summed differs from run to run.
        scores = (
            (round(total / (self._lengths[index] * self._lengths[other]), 6), other)
            for other, total in shared.items()
            if other != index and may_pair(other)
        )
        return heapq.nlargest(count, (pair for pair in scores if pair[0] >= least))
