"""A guard: data that says which tool calls break a lesson. No pattern, and no code."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TypedDict, cast

from promoter.text.document import digest

MOST_WORDS = 40
LONGEST_WORD = 200

Guard = TypedDict(
    "Guard",
    {
        "command": list[str],
        "with": list[str],
        "without": list[str],
        "path": list[str],
        "not_path": list[str],
        "adds": list[str],
        "branch": list[str],
        "ask": bool,
    },
    total=False,
)
LISTS = ("command", "with", "without", "path", "not_path", "adds", "branch")


def checked(given: object) -> Guard:
    """Without its empty keys. Raises ValueError with the cause."""
    if not isinstance(given, Mapping) or not set(given) <= {*LISTS, "ask"}:
        raise ValueError(f"a guard has only the keys {', '.join(LISTS)} and ask")
    guard: dict[str, object] = {key: _words(key, given[key]) for key in LISTS if given.get(key)}
    if not guard.keys() & {"command", "path", "adds"}:
        raise ValueError("a guard needs a command, a path or added text")
    if "command" in guard and guard.keys() & {"path", "not_path", "adds"}:
        raise ValueError("a guard is for commands or for edits of files, not both")
    if "command" not in guard and guard.keys() & {"with", "without"}:
        raise ValueError("`with` and `without` are arguments of a command")
    asks = str(given.get("ask")).lower() == "true"
    return cast(Guard, {**guard, "ask": True} if asks else guard)


def digest_of(guard: Guard) -> str:
    return digest(json.dumps(guard, sort_keys=True))


def as_flags(guard: Guard) -> list[str]:
    lists = cast(Mapping[str, list[str]], guard)
    flags = [f"--{key.replace('_', '-')}={word}" for key in LISTS for word in lists.get(key, ())]
    return flags + ["--ask"] * guard.get("ask", False)


def _words(key: str, value: object) -> list[str]:
    words = [value] if isinstance(value, str) else value
    if not isinstance(words, (list, tuple)) or len(words) > MOST_WORDS:
        raise ValueError(f"`{key}` is a list of up to {MOST_WORDS} texts")
    for word in words:
        if not (isinstance(word, str) and word.strip() and word.isprintable()):
            raise ValueError(f"each `{key}` is text on one line")
        if len(word) > LONGEST_WORD:
            raise ValueError(f"each `{key}` has at most {LONGEST_WORD} characters")
    return list(words)
