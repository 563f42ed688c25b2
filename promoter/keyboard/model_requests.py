"""A page as the mod's request to the model, and why a request failed."""

from __future__ import annotations

import re
from typing import Any

from promoter.agent import direct
from promoter.agent.prompt_files import AGENT_FILE, PLUGIN
from promoter.agent.protocol import PageKind
from promoter.keyboard.step import State

_AGENT_FILE = PLUGIN / AGENT_FILE
# Why a request failed and what to do, by HTTP status.
_FAILURES = {
    401: ("you are not signed in", "Run /login"),
    403: (
        "your account may not use this model",
        "Choose another with /model or the setting `model`",
    ),
    404: ("there is no such model", "Choose another with /model or the setting `model`"),
    429: ("you have reached a rate or usage limit", "Wait until the limit has passed"),
    529: ("the API is overloaded", "Wait a minute"),
}


def request(page: PageKind, text: str, state: State) -> dict[str, Any]:
    """The state says if the API took no schema, and holds a reply that was refused, with why."""
    ask = direct.request_for(page, text)
    if state.get("takes_no_schema"):
        del ask["schema"]
    if state.get("refused"):
        reply, reason = state["refused"]
        ask["prompt"] += (
            f"\n\nYou replied:\n{reply}\n\n{reason}\nMend that, and give the whole reply."
        )
    return ask


def may_lack_schemas(reply: dict[str, Any], state: State) -> bool:
    return reply.get("status") == 400 and not state.get("takes_no_schema")


def chosen_model(settings: dict[str, Any]) -> str:
    """Empty for the session's."""
    front_matter = _AGENT_FILE.read_text("utf-8").partition("\n---\n")[0]
    named = re.findall(r"(?m)^model: *(?!inherit)(\S+)", front_matter)
    return str(settings["model"] or "".join(named))


def failure(reply: dict[str, Any]) -> tuple[str, str]:
    """Why, and what to do."""
    if reply.get("reason") == "aborted":
        return "the request was interrupted, or took too long", ""
    if reply.get("reason") == "empty-reply":
        return "its reply was empty", ""
    cause = " ".join(str(reply[key]) for key in ("status", "error") if reply.get(key))
    other = f"the request failed ({cause})", "Check your connection and the setting `model`"
    return _FAILURES.get(reply.get("status") or 0, other)
