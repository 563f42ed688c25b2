"""The results of pure functions on single entries, kept from one run to the next."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from promoter.context import Context
from promoter.store import cache

T = TypeVar("T")
# Beside what this run used, so that runs for different entries do not evict each other.
_SPARE = 300


class Memo:
    """Arguments are hashable built-in types, and results built-in types."""

    def __init__(self, context: Context, name: str) -> None:
        self._context, self._name, self._has_grown = context, name, False
        self._earlier: dict[object, Any] = cache.load(context, name, None) or {}
        self._used: dict[object, Any] = {}

    def get(self, key: object, work_out: Callable[[], T]) -> T:
        """The `key` holds all that the result depends on."""
        if key not in self._used:
            self._has_grown |= key not in self._earlier
            self._used[key] = self._earlier.pop(key) if key in self._earlier else work_out()
        result: T = self._used[key]
        return result

    def save(self) -> None:
        if self._has_grown:
            spare = dict(list(self._earlier.items())[-_SPARE:])
            cache.save(self._context, self._name, None, {**spare, **self._used})
            self._has_grown = False
