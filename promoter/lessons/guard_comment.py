"""The comment under a team lesson that suggests its guard. A *suggestion* is the guard as JSON.

Like the comment that names errors, it bears the key of its line, and passes to no other.
"""

from __future__ import annotations

import json

from promoter.lessons.error_comment import key_of
from promoter.lessons.guard import Guard, as_flags, checked
from promoter.text.secrets import masked

START, _END = "<!-- promote-memory:guard ", " -->"


def is_one(text: str) -> bool:
    return text.startswith(START) and text.rstrip().endswith(_END)


def under(line: str, suggestion: str) -> list[str]:
    return [f"{START}{key_of(line)} {suggestion}{_END}"] if suggestion else []


def parts_of(comment: str) -> tuple[str, str]:
    """The key and the suggestion."""
    key, _, suggestion = comment.rstrip().removeprefix(START).removesuffix(_END).partition(" ")
    return key, suggestion


def suggestion_of(guard: Guard) -> str:
    """With no angle bracket, which could end the comment."""
    text = json.dumps(guard, ensure_ascii=False, sort_keys=True)
    return text.replace("<", r"\u003c").replace(">", r"\u003e")


def guard_in(suggestion: str) -> Guard:
    """Raises ValueError with the cause."""
    try:
        given = json.loads(suggestion)
    except (ValueError, RecursionError) as error:
        raise ValueError("it is not valid JSON") from error
    guard = checked(given)
    if any(masked(flag) != flag for flag in as_flags(guard)):
        raise ValueError("it holds a secret")
    return guard


def suggests(suggestion: str, guard: Guard | None) -> bool:
    try:
        return guard_in(suggestion) == guard
    except ValueError:
        return False
