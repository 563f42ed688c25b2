"""What a slash command's inline shell prints. It never fails, or nobody could tell the user why.

The project and the typed arguments come on standard input, where no shell can interpret them.
"""

from __future__ import annotations

import argparse
import os
import shlex
from typing import Any, NoReturn

from promoter.cli.arguments import add_options, arguments_in
from promoter.context import Context
from promoter.refusal import Refusal
from promoter.verbs import door
from promoter.verbs.brief import to_pass_on
from promoter.verbs.table import VERBS, Verb

_USAGE = (
    "Use: /promote-memory [--dry-run] [--global|--local|--team ID] [ID] | undo [ID] | status | "
    "search WORDS | log [ID]"
)
# The agent may call `brief` too, so the verbs that change a lesson at will are not among these.
_PASSED_ON = ("undo", "status", "search", "log", "prime", "plan", "scan", "guard")


class _Typed(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(message, _USAGE)


def opening(context: Context, verb: Verb, arguments: dict[str, Any], directory: str) -> Any:
    try:
        first, _, rest = (text := context.read_input()).partition("\n")
        directory, typed = (first, rest) if os.path.isabs(first) else (directory, text)
        if verb.name != "brief":
            return door.call(context, verb, arguments, directory)
        return _promote_memory(context, arguments, typed, directory)
    except Refusal as refusal:
        text = f"promote-memory: {refusal}"
        return {"brief": to_pass_on(text) if verb.name == "brief" else text}


def parse_typed(words: list[str]) -> tuple[Verb, dict[str, Any]]:
    """The verb that the words after /promote-memory ask for, and its arguments."""
    if words[:1] in (["help"], ["--help"], ["-h"]):
        raise Refusal("With no arguments, it promotes what qualifies", _USAGE)
    if words[:1] == ["apply"]:
        words = words[1:]
    if words and words[0] in VERBS and words[0] not in _PASSED_ON:
        how = f"Ask Claude to run it, or type: ! promote-memory {shlex.join(words)}"
        raise Refusal(f"`{words[0]}` is not run through /promote-memory", f"{how}\n{_USAGE}")
    if words == ["accept"]:
        hint = "Give the id that the report printed: /promote-memory accept ID [N...]"
        raise Refusal("`accept` needs the id of an offer", hint)
    if words[:1] == ["accept"]:
        words = [
            "scan",
            "--accept",
            *(word.rstrip(",") for word in words[1:2]),
            f"--only={','.join(words[2:])}",
        ]
    elif not words or words[0] not in _PASSED_ON:
        words = ["brief", *words]
    verb, parser = VERBS[words[0]], _Typed(add_help=False, allow_abbrev=False)
    add_options(parser, verb)
    return verb, arguments_in(parser.parse_intermixed_args(words[1:]), verb, as_text=True)


def _promote_memory(context: Context, flags: dict[str, Any], typed: str, directory: str) -> Any:
    try:
        verb, arguments = parse_typed(shlex.split(typed))
    except ValueError as error:
        raise Refusal(f"The arguments cannot be read ({error})", _USAGE) from error
    if verb.name == "brief":
        given = {name: value for name, value in flags.items() if value}
        return door.call(context, verb, {**arguments, **given}, directory)
    return {
        "brief": to_pass_on(verb.module.as_text(door.call(context, verb, arguments, directory)))
    }
