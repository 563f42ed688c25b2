"""Finds values by the keys that they share with a text, so that not all need to be compared."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import chain
from typing import Generic, TypeVar

T = TypeVar("T")


class Postings(Generic[T]):
    def __init__(self) -> None:
        self._values: list[T] = []
        self._by_key: dict[Hashable, list[int]] = defaultdict(list)

    def add(self, keys: Iterable[Hashable], value: T) -> None:
        for key in keys:
            self._by_key[key].append(len(self._values))
        self._values.append(value)

    def sharing(self, keys: Iterable[Hashable], least: float = 1) -> list[T]:
        """Those with at least so many of the keys, in the order in which they were added."""
        counts = Counter(chain.from_iterable(self._by_key.get(key, ()) for key in keys))
        return [self._values[i] for i in sorted(i for i, n in counts.items() if n >= least)]
