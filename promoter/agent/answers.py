"""Checks on the JSON with which a model answers a brief. A wrong answer writes nothing."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from typing import Any

from promoter.lessons.lesson import GLOBAL, TEAM, Scope
from promoter.refusal import Refusal
from promoter.text.inert import inert
from promoter.text.secrets import masked

LIMITS = {
    "id": 1000,
    "of": 1000,
    "reverses": 1000,
    "title": 100,
    "rule": 260,
    "with_rule": 260,
    "quote": 400,
    "with_quote": 400,
    "reason": 300,
    "cause": 400,
    "solution": 400,
}
FLAGS = ("global", "team")
BOOLEANS = (*FLAGS, "up_front")
_WORDING = ("title", "rule", "with_rule", "reason", "cause", "solution")
_LITERAL = r"`([^`]+)`|((?<![\w-])--[A-Za-z][\w-]*|https?://[^\s)`]*[\w/])"
Answers = dict[str, dict[str, Any]]
# For each `do`, its required and its optional keys.
Forms = dict[str, tuple[set[str], set[str]]]


class BadAnswer(Refusal):
    def __init__(self, problem: str) -> None:
        hint = "Nothing was written. Mend that and run the same command again."
        super().__init__(f"The decisions are refused: {problem}", hint, "bad_answer")


def decisions_of(text: str) -> list[dict[str, Any]]:
    try:
        decisions = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadAnswer(f"they are not valid JSON ({error})") from error
    if not isinstance(decisions, list) or not all(isinstance(one, dict) for one in decisions):
        raise BadAnswer("they must be a JSON array of objects")
    return decisions


def read_answer(text: str, forms: Forms, known: Collection[str]) -> dict[str, dict[str, Any]]:
    """The decisions by id."""
    by_id: dict[str, dict[str, Any]] = {}
    for decision in decisions_of(text):
        name, action = decision.get("id"), decision.get("do")
        if not isinstance(name, str) or name not in known:
            raise BadAnswer(f"{inert(str(name)[:60])} is not an id in the brief")
        if name in by_id:
            raise BadAnswer(f"{name} is decided twice")
        if not isinstance(action, str) or action not in forms:
            raise BadAnswer(f'"do" of {name} must be one of {", ".join(forms)}')
        required, optional = forms[action]
        if not required <= decision.keys() - {"id", "do"} <= required | optional:
            also = f", may have {sorted(optional)}" if optional else ""
            raise BadAnswer(
                f'"{action}" for {name} needs the keys {sorted(required)}{also}, and no others'
            )
        by_id[name] = {key: _checked(name, key, value) for key, value in decision.items()}
    return by_id


def check_grounded(name: str, wording: str, evidence: str) -> None:
    """A command, flag or URL that the evidence lacks was invented."""
    known = evidence.replace("\\", "").replace("&lt;", "<").lower()
    for code, literal in re.findall(_LITERAL, wording.replace("\\", "").replace("&lt;", "<")):
        for part in re.findall(r"-{0,2}\w[\w./:-]*\w", re.sub(r"<[^<>]*>", "", code) or literal):
            if part.lower() not in known:
                raise BadAnswer(f"the wording of {name} has `{part}`, which its evidence does not")


def suggestion_in(decision: dict[str, Any]) -> Scope | None:
    """The wider target that the model thinks would suit."""
    return GLOBAL if decision.get("global") else TEAM if decision.get("team") else None


def for_a_shell(value: object) -> str:
    """One line of JSON that a model can copy from without tripping the host's command check."""
    return json.dumps(value, ensure_ascii=False).replace("\u3000", " ")


def clipped(text: str, limit: int) -> str:
    text = inert(text[: limit * 4].replace("```text", "```"))
    return text if len(text) <= limit else f"{text[:limit]}… [cut]"


def size_of(record: object) -> int:
    return len(for_a_shell(record)) + 1


def fitting(records: list[dict[str, Any]], limit: int) -> list[dict[str, Any]]:
    for count, record in enumerate(records):
        limit -= size_of(record)
        if limit < 0:
            return records[:count]
    return records


def _checked(name: str, key: str, value: object) -> object:
    if key in ("guard", "check"):
        return value
    if key in BOOLEANS:
        if not isinstance(value, bool):
            raise BadAnswer(f'"{key}" of {name} must be true or false')
        return value
    if not isinstance(value, str) or not inert(value):
        raise BadAnswer(f'"{key}" of {name} must be text')
    if len(value) > LIMITS.get(key, 100):
        raise BadAnswer(
            f'"{key}" of {name} has {len(value)} characters; the most is {LIMITS.get(key, 100)}'
        )
    return inert(value) if key in _WORDING else masked(value)
