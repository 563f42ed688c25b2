"""What the mod and this front end exchange: one JSON object each way, for each event.

In comes `{"project", "state", "event"}`, where `state` is that of the last step, and `event` one of

    {"do": "typed", "command": "promote-memory" or "tidy-memory", "words"}
    {"do": "replied", "reply"}          the host's result for the last step's `ask`
    {"do": "pressed", "key", "text"}    `text` comes with the key `Enter`, from the pane's input
    {"do": "unplaced", "said"}          the host has no room for a pane; `said` is the last `say`
    {"do": "turn", "transcript", "conversation", "since"}    a turn has ended, for noticing
    {"do": "chose", "key"}              a key of the row; `state` is then the row's own
"""

from __future__ import annotations

import re
from typing import Any, Literal, TypedDict

from promoter.text.inert import printable
from promoter.verbs.shared.hints import for_claude_code

State = dict[str, Any]
Style = Literal["plain", "strong", "quiet", "context", "added", "removed", "warning"]
ENTER = "Enter"


class Line(TypedDict):
    """A `context` line is cut at the pane's edge, and the others wrap."""

    text: str
    style: Style


class Pane(TypedDict, total=False):
    """With an `input` there are no `keys`, since letters are then text.

    `idleKeys` do nothing here, where the host would pass them on to the prompt. `ifCut` is shown
    if the lines do not fit, and `ifLeft` while the keyboard is the prompt's.
    """

    keys: list[dict[str, str]]
    input: dict[str, str]
    lines: list[Line]
    idleKeys: list[str]
    ifCut: str
    ifLeft: str


class Row(TypedDict):
    """The line above the prompt. `hint` is shown until it has the keyboard, and then the `keys`.

    A chord presses the first key from the prompt.
    """

    text: str
    keys: list[dict[str, str]]
    hint: str
    state: State


class Step(TypedDict, total=False):
    """`say` is Markdown for the user alone. `progress` shows until the model answers `ask`."""

    state: State | None
    say: str
    progress: str
    ask: dict[str, Any]
    pane: Pane
    row: Row


def saying(text: str) -> Step:
    """In a fence, since the host would render the user's markup."""
    text = for_claude_code(printable(text)).strip("\n") or "Done."
    fence = _fence_for(text)
    return {"state": None, "say": f"\n{fence}text\n{text}\n{fence}"}


def headed_by(typed: str, step: Step) -> Step:
    """The host echoes a command that a mod answers without its arguments."""
    words = printable(" ".join(typed.split()))
    if not (words and "say" in step):
        return step
    fence = _fence_for(words)
    # With no word before it, a fence would open a block.
    return {**step, "say": f"you typed {fence} {words} {fence}{step['say']}"}


def _fence_for(text: str) -> str:
    return max(["``", *re.findall("`+", text)], key=len) + "`"
