"""`promote-memory mod`: reads one event, and prints the next step."""

from __future__ import annotations

import json
import sys
from typing import Any

from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.keyboard.step import Step, headed_by, saying
from promoter.refusal import Refusal
from promoter.verbs import door

_NOT_THE_USER = """\
promote-memory: `mod` acts as the user, so an agent cannot run it. Nothing was changed
Hint: `promote-memory inbox` lists what waits, and the user can type /promote-memory inbox."""
_NOT_AN_EVENT = """\
promote-memory: `mod` got no event on standard input
Hint: Only the plugin runs it. In Claude Code, type /promote-memory inbox."""


def run() -> int:
    context = this_process()
    if context.caller != "user" or context.claudes_turn:
        print(_NOT_THE_USER, file=sys.stderr)
        return 1
    try:
        message = json.loads(b"" if sys.stdin.isatty() else sys.stdin.buffer.read())
        directory, state, event = message["project"], message.get("state"), message["event"]
        if event["do"] not in ("typed", "replied", "pressed", "unplaced", "turn", "chose"):
            raise ValueError
    except (ValueError, LookupError, TypeError):
        print(_NOT_AN_EVENT, file=sys.stderr)
        return 2
    context.has_pane = True
    try:
        with door.as_refusals(context):
            step = _step(context, directory, state, event)
    except Refusal as refusal:
        if event["do"] == "pressed":
            # The pane could not be drawn anew, so the mod keeps it and shows this beside it.
            print(refusal, file=sys.stderr)
            return 1
        step = _refused(event, refusal)
    print(json.dumps(headed_by(event.get("words") or "", step)))
    return 0


def _refused(event: dict[str, Any], refusal: Refusal) -> Step:
    if event["do"] != "chose":
        return saying(str(refusal))
    from promoter.keyboard.row import refused

    return refused(refusal)


def _step(context: Context, directory: str, state: Any, event: dict[str, Any]) -> Step:
    """Each event loads only its own code, which keeps a key quick."""
    project = Project(context, directory)
    if event["do"] == "turn" or (event["do"] == "replied" and "stage" in state):
        from promoter.keyboard import noticing

        context.caller = "noticing"
        if event["do"] == "turn":
            return noticing.after_turn(project, state, event)
        return noticing.replied(project, state, event["reply"])
    if event["do"] == "chose":
        from promoter.keyboard.row import chosen

        return chosen(project, state, event["key"])
    if event["do"] == "pressed":
        from promoter.keyboard.pane import pressed

        return pressed(project, state, event["key"], event.get("text") or "")
    if event["do"] == "replied":
        from promoter.keyboard.direct_run import replied

        return replied(project, state, event["reply"])
    from promoter.keyboard import typed

    if event["do"] == "unplaced":
        return typed.without_a_pane(project, event.get("said") or "")
    return typed.command(project, event["command"], event["words"])
