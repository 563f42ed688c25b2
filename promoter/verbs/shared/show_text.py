"""`show` as text. It ends with the commands that act on the rule."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from typing import Any

from promoter.text.shorten import shortened
from promoter.verbs.shared.followed_text import in_show

_RULES_LISTED = 6
_LISTED_LENGTH = 160
_SIGNS = {
    "failures": "Conversations in which it failed",
    "corrections": "Times you said it",
    "guard_fires": "Calls that its guard stops",
}
_LOADS_IN = {"project": "this project", "global": "every project", "team": "the whole team"}


def render_lesson(result: Mapping[str, Any]) -> str:
    name = result["id"]
    if result["retired"]:
        state = f"was retired on {result['retired']}"
    else:
        where = f"at {result['place']}" if result["place"] else "but its line is gone"
        state = f"is for {_LOADS_IN[result['target']]} since {result['promoted']}, {where}"
    lines = [result["text"], f"{name} {state}."]
    lines += in_show(result)
    if result["quotations"]:
        lines += ["", "You said:"]
    for one in result["quotations"]:
        said = f'"{one["text"]}"' if one["text"] else "(said again)"
        lines.append(f"  {one['at'] or 'an unknown day'}  {said}")
    lines += ["", *(f"{field.capitalize()}: {text}" for field, text in result["details"].items())]
    lines += [
        f"{_SIGNS[sign]}: {before} before it was promoted, {since} since"
        for sign, (before, since) in result["counts"].items()
        if before or since
    ]
    lines += [f"Its note: {result['note']}", ""]
    if result["retired"] or not result["place"]:
        return "\n".join([*lines, f"To bring it back: promote-memory edit {name} --restore"])
    return "\n".join([*lines, *_to_change(name), *_to_guard(name, result["followed"])])


def render_rules(result: Mapping[str, Any]) -> str:
    rules = result["rules"]
    if result["is_certain"]:
        name = rules[0]["id"]
        by_hand = f"To reword or remove it, edit that line of {name.rpartition(':')[0]}."
        lines = [rules[0]["text"], f"{name} is a line of yours or of Claude's, not a lesson."]
        lines += in_show(result)
        return "\n".join([*lines, "", by_hand, *_to_guard(shlex.quote(name), result["followed"])])
    listed = rules[:_RULES_LISTED]
    lines = [
        "These rules may match. In the commands below, replace ID with the id of the one you mean."
    ]
    lines += [f"  {one['id']}  {shortened(one['text'], _LISTED_LENGTH)}" for one in listed]
    if more := len(rules) - len(listed):
        lines.append(f"… and {more} more. Give more words to narrow them down.")
    lines += ["", *(_to_change("ID") if any(one["is_lesson"] for one in listed) else ())]
    if not all(one["is_lesson"] for one in listed):
        lines.append("To reword or remove a FILE:LINE, edit that line of the file.")
    return "\n".join([*lines, *_to_guard("ID")])


def _to_change(name: str) -> list[str]:
    return [
        f"To reword it: promote-memory edit {name} --rule 'NEW WORDING'",
        f"To retire it: promote-memory retire {name} --reason 'WHY'",
    ]


def _to_guard(name: str, counted: Mapping[str, Any] | None = None) -> list[str]:
    if counted and counted["is_guarded"]:
        return [f"To drop its guard: promote-memory guard {name} --off"]
    if counted:
        return [
            f"To guard it:  promote-memory guard {name}",
            "  It uses the check above. Add --ask or --remind for a milder guard.",
            f"If the check is wrong: promote-memory guard {name} --off",
        ]
    return [
        f"To guard it:  promote-memory guard {name} --command 'PROGRAM ARG'",
        "  or with --path 'GLOB' or --adds 'TEXT' for edits. Add --needs 'PROGRAM' for a step",
        "  that must come first, --watch only to count, and --dry-run to try it.",
    ]
