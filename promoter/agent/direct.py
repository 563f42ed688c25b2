"""A page as one request to a model that has no tools, and the decisions in its reply.

The instructions are extracted from the prompt files, which the Bash route reads in full.
"""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from typing import Any

from promoter.agent.answers import BOOLEANS, BadAnswer, Forms
from promoter.agent.prompt_files import judgment_of
from promoter.agent.protocol import PageKind
from promoter.lessons import guard

# A host may leave the schema out, so the shape is said in words too.
_SHAPE = 'Reply with JSON alone, as {"decisions": [...]}, which holds the array of your decisions.'
_FENCED = r"(?ms)^```\w*\s*$(.*?)^```"
# A schema fixes the order in which the model writes the keys. The examples keep to it.
_FIRST_KEYS = "of with into through title rule quote with_quote reverses".split()
# A schema may have only 24 optional keys.
_ONLY_IN_WATCHES = ("except", "tool", "needs_tool")
Schema = dict[str, Any]


def request_for(page: PageKind, text: str) -> dict[str, Any]:
    """`text` is the page's, given the answers before it."""
    return {
        "system": judgment_of(page.section),
        "prompt": f"{text}\n\n{_SHAPE}",
        "schema": schema_of(page.forms),
    }


def decisions_in(reply_text: str) -> str:
    """The JSON array that a page reads."""
    fenced = re.search(_FENCED, reply_text)
    try:
        reply = json.loads(fenced[1] if fenced else reply_text)
    except (ValueError, RecursionError) as error:
        raise BadAnswer(f"the reply is not valid JSON ({error})") from error
    if not isinstance(reply, dict) or not isinstance(reply.get("decisions"), list):
        raise BadAnswer('the reply must be a JSON object with an array under "decisions"')
    return json.dumps(reply["decisions"], ensure_ascii=False)


def schema_of(forms: Forms) -> Schema:
    """Lengths are left to the page's checks, since structured outputs take no such limits."""
    decisions = [_decision(do, *keys) for do, keys in forms.items()]
    return _object({"decisions": {"type": "array", "items": {"anyOf": decisions}}}, ["decisions"])


def _decision(do: str, required: set[str], optional: set[str]) -> Schema:
    keys = {key: _value(key) for key in (*_in_order(required), *_in_order(optional))}
    properties = {"id": _value("id"), "do": {"type": "string", "const": do}, **keys}
    return _object(properties, [key for key in properties if key not in optional])


def _in_order(keys: Collection[str]) -> list[str]:
    first = [key for key in _FIRST_KEYS if key in keys]
    return [*first, *sorted(key for key in keys if key not in first)]


def _value(key: str) -> Schema:
    if key in ("guard", "check"):
        names = (name for name in guard.LISTS if key == "check" or name not in _ONLY_IN_WATCHES)
        lists = {name: {"type": "array", "items": {"type": "string"}} for name in names}
        return _object({**lists, "ask": {"type": "boolean"}} if key == "guard" else lists, [])
    return {"type": "boolean" if key in BOOLEANS else "string"}


def _object(properties: dict[str, Schema], required: list[str]) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }
