"""Picks the few checks that a call may have a bearing on, so that the others are not tried."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache

from promoter.hosts.action import Action
from promoter.rules.guard_matching import Check


class CheckFilter:
    """It goes by the same words as the hook, in a call's tool, its command and its path."""

    def __init__(self, checks: Mapping[str, Check]) -> None:
        self._by_word: dict[str, set[str]] = {}
        self._by_tool: dict[str, set[str]] = {}
        for key, check in checks.items():
            for word in map(str.lower, _words_of(check)):
                index = self._by_tool if word.startswith("@") else self._by_word
                index.setdefault(word.removeprefix("@"), set()).add(key)

    def keys_for(self, tool: str, actions: Sequence[Action]) -> set[str]:
        # A check that has no word of its own has the name of the input's key.
        texts = (f"file_path {a.path}" if a.path else f"command {a.command}" for a in actions)
        text, tool = " ".join(texts).lower(), tool.lower()
        found = [keys for word, keys in self._by_tool.items() if word in tool]
        found += [keys for word, keys in self._by_word.items() if word in text] if text else []
        return set().union(*found)


@lru_cache(maxsize=1024)
def _words_of(check: Check) -> list[str]:
    """An edit that does not add the text is an occasion too, so only its path can tell."""
    guard = dict(check.guard)
    if guard.pop("adds", None):
        guard.setdefault("path", ["*"])
    return Check(guard, check.is_global, check.is_wide).trigger_words()
