"""A guard: data that says which tool calls break a lesson. It holds no regex and no code."""

from __future__ import annotations

import json
import re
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
        "except": list[str],
        "tool": list[str],
        "needs": list[str],
        "needs_edit": list[str],
        "needs_tool": list[str],
        "after_edit": list[str],
        "ask": bool,
        "remind": bool,
    },
    total=False,
)
NEEDS = ("needs", "needs_edit", "needs_tool")
LISTS = (
    *("command", "with", "without", "except", "path", "not_path", "adds", "tool", "branch"),
    *(*NEEDS, "after_edit"),
)
# What it does in place of denying.
MODES = ("ask", "remind")
_JOINED = r"[;|]|&&"


def checked(given: object) -> Guard:
    """Without its empty keys. Raises ValueError with the cause."""
    if not isinstance(given, Mapping) or not set(given) <= {*LISTS, *MODES}:
        raise ValueError(f"a guard has only the keys {', '.join(LISTS)}, ask and remind")
    lists = {key: _words(key, given[key]) for key in LISTS if given.get(key)}
    modes = {key: True for key in MODES if str(given.get(key)).lower() == "true"}
    if not lists.keys() & {"command", "path", "adds", "tool"}:
        raise ValueError("a guard needs a command, a path, added text or a tool")
    is_for_edits = bool(lists.keys() & {"path", "not_path", "adds"})
    if "command" in lists and is_for_edits:
        raise ValueError("a guard is for commands or for edits of files, not both")
    if "tool" in lists and ("command" in lists or is_for_edits):
        raise ValueError("a guard for a tool takes no command, path or added text")
    if "command" not in lists and lists.keys() & {"with", "without", "except"}:
        raise ValueError("`with`, `without` and `except` need a `command`")
    if len(modes) > 1:
        raise ValueError("a guard asks or reminds, not both")
    for key, need in ((name, one) for name in NEEDS for one in lists.get(name, ())):
        if not all(one.strip() for one in f" {need} ".split(" or ")):
            raise ValueError(f"each `{key}` has something on both sides of its `or`")
        if key == "needs" and re.search(_JOINED, need):
            raise ValueError("each `needs` is one command, or several with `or` between them")
    return cast(Guard, {**lists, **modes})


def check_it_can_match(guard: Guard) -> None:
    """Raises ValueError. This is for a new guard: one that is stored already must still open."""
    for key in ("command", "except", "tool"):
        for one in cast(Mapping[str, list[str]], guard).get(key, ()):
            if re.search(f"{_JOINED}| or ", one):
                raise ValueError(f"each `{key}` names one; repeat --{key} for any of several")
    needed = (one.strip() for need in guard.get("needs", ()) for one in need.split(" or "))
    for command in (*guard.get("command", ()), *guard.get("except", ()), *needed):
        if re.search(r"""^\s*(-|\w+=)|["'`<>]""", command):
            raise ValueError(
                f"{command!r} would match nothing: give a program and its subcommands, "
                "with no quotes, variables or redirections"
            )
    for key, other in (("command", "except"), ("command", "needs"), ("with", "without")):
        given = cast(Mapping[str, list[str]], guard)
        if key in given and set(given[key]) <= set(given.get(other, ())):
            raise ValueError(f"it could never fire, since `{other}` repeats every `{key}`")


def without_mode(guard: Guard) -> Guard:
    return cast(Guard, {key: value for key, value in guard.items() if key not in MODES})


def has_needs(guard: Guard) -> bool:
    return bool(guard.keys() & NEEDS)


def shows_only_breaches(check: Guard) -> bool:
    """No call shows that `npm install` was avoided."""
    return not (has_needs(check) or check.keys() & {"with", "without", "except", "adds", "branch"})


def digest_of(guard: Guard) -> str:
    return digest(json.dumps(guard, sort_keys=True))


def as_flags(guard: Guard) -> list[str]:
    lists = cast(Mapping[str, list[str]], guard)
    flags = [f"--{key.replace('_', '-')}={word}" for key in LISTS for word in lists.get(key, ())]
    return flags + [f"--{mode}" for mode in MODES if guard.get(mode)]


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
