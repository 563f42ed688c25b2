"""What a slash command's inline shell prints. It never fails, or nobody could tell the user why.

The project and the typed arguments come on standard input, where no shell can interpret them.
"""

from __future__ import annotations

import argparse
import os
import re
import shlex
from typing import Any, NoReturn

from promoter.cli.arguments import add_options, arguments_in
from promoter.context import Context
from promoter.refusal import Refusal
from promoter.store import typed_commands
from promoter.store.gate import NOT_TYPED
from promoter.verbs import door
from promoter.verbs.brief import to_pass_on
from promoter.verbs.table import VERBS, Verb

_USAGE = (
    "Use: /promote-memory [--dry-run] [--global|--local|--team ID] [ID] | undo [ID] | status | "
    "inbox | show WORDS | edit ID | retire ID | guard ID | search WORDS | log [ID]"
)
# The id of an offer has six characters, which may all be digits.
_NUMBERS = r"(?:\d{1,3}(?:,|$))+"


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
        if context.is_probe:
            raise
        text = f"promote-memory: {refusal}"
        return {"brief": to_pass_on(text) if verb.name == "brief" else text}


def words_in(typed: str) -> list[str]:
    try:
        return shlex.split(typed)
    except ValueError as error:
        raise Refusal(f"The arguments cannot be read ({error})", _USAGE) from error


def parse_typed(words: list[str]) -> tuple[Verb, dict[str, Any]]:
    """The verb that the words after /promote-memory ask for, and its arguments."""
    if words[:1] in (["help"], ["--help"], ["-h"]):
        raise Refusal("With no arguments, it promotes what qualifies", _USAGE)
    if words[:1] == ["apply"]:
        words = words[1:]
    if words and words[0] in NOT_TYPED:
        how = f"Run it in a terminal of your own: promote-memory {shlex.join(words)}"
        raise Refusal(f"`{words[0]}` is not run through /promote-memory", how)
    if words[:1] == ["accept"] and all(re.fullmatch(_NUMBERS, word) for word in words[1:]):
        words = ["inbox", ",".join(words[1:]), "keep"] if words[1:] else ["inbox"]
    if words[:1] == ["accept"]:
        words = [
            "scan",
            "--accept",
            *(word.rstrip(",") for word in words[1:2]),
            f"--only={','.join(words[2:])}",
        ]
    elif not words or words[0] not in VERBS:
        words = ["brief", *words]
    verb, parser = VERBS[words[0]], _Typed(add_help=False, allow_abbrev=False)
    add_options(parser, verb)
    if words[1:] == ["--help"]:
        parser.prog, parser.description = f"promote-memory {verb.name}", verb.module.__doc__
        parser.formatter_class = argparse.RawDescriptionHelpFormatter
        raise Refusal(parser.format_help().strip(), _USAGE)
    return verb, arguments_in(parser.parse_intermixed_args(words[1:]), verb, as_text=True)


def _promote_memory(context: Context, flags: dict[str, Any], typed: str, directory: str) -> Any:
    words = words_in(typed)
    verb, arguments = parse_typed(words)
    context.words = words if words[:1] == [verb.name] else ["apply", *words]
    seen = None if context.claudes_turn else typed_commands.waiting(context, "promote-memory")
    if seen and seen.words == typed_commands.digest_of(typed) and not any(flags.values()):
        context.cover_by_typed_command(seen.turn)
        typed_commands.use_up(context)
    if verb.name == "brief":
        given = {name: value for name, value in flags.items() if value}
        return door.call(context, verb, {**arguments, **given}, directory)
    result = door.call(context, verb, arguments, directory)
    return result and {"brief": to_pass_on(verb.module.as_text(result))}
