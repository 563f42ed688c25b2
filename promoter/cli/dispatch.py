"""Calls the verb that a command line names, and prints its result or its refusal."""

from __future__ import annotations

import argparse
import gc
import io
import os
import sys
from typing import Any

from promoter.cli import mcp_command, serve_command, terminal
from promoter.cli.arguments import arguments_in, parsed
from promoter.cli.marks import without_marks
from promoter.context import Context
from promoter.hosts.process import this_process
from promoter.refusal import Refusal
from promoter.text.inert import printable
from promoter.verbs import door
from promoter.verbs.shared import hints
from promoter.verbs.table import REMOTE_VERBS, VERBS


def dispatch(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments, turn, nonce = without_marks(arguments)
    verb = arguments[0] if arguments and arguments[0] in VERBS else ""
    # A run makes many objects and few cycles, and ends soon.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        options = parsed(verb, arguments or ["--help"])
        server = {"mcp": mcp_command.run, "serve": serve_command.run}.get(options.verb)
        return server(options) if server else _run(options, arguments, turn, nonce)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    finally:
        if was_collecting:
            gc.enable()


def result_of(context: Context, options: argparse.Namespace, words: list[str]) -> Any:
    verb, context.words = VERBS[options.verb], words
    arguments = arguments_in(options, verb, as_text=not options.json)
    if verb.name == "brief" or arguments.get("brief"):
        from promoter.cli.slash_commands import opening

        return opening(context, verb, arguments, options.project)
    if context.variables.get("PROMOTER_URL") and verb.name in REMOTE_VERBS:
        from promoter.cli import remote_call

        # The server has a gate of its own, which never asks.
        return context.is_probe or remote_call.call(context, verb.name, arguments, options.project)
    return door.call(context, verb, arguments, options.project)


def _run(options: argparse.Namespace, words: list[str], turn: str, nonce: str) -> int:
    context, verb = this_process(), VERBS[options.verb]
    context.read_input, context.progress = terminal.standard_input, terminal.show_progress
    context.claudes_turn, context.nonce = turn or context.claudes_turn, nonce
    try:
        result = result_of(context, options, words)
    except Refusal as refusal:
        return _refuse(context, options, refusal)
    if options.json:
        terminal.print_json(result)
    elif text := verb.module.as_text(result):
        if _is_for_the_agent_to_pass_on(options, result):
            text = hints.for_claude_code(text)
        print(printable(_with_hints_that_work(context, text)))
    exit_status = getattr(verb.module, "exit_status", None)
    if not exit_status:
        return 0
    return int(exit_status(verb.module.Request(**arguments_in(options, verb)), result))


def _is_for_the_agent_to_pass_on(options: argparse.Namespace, result: Any) -> bool:
    return options.verb == "apply" and options.decisions is not None and "brief" not in result


def _with_hints_that_work(context: Context, text: str) -> str:
    """An agent's commands stay as they are: its permissions and our hooks go by their words."""
    if context.caller != "user" or context.typed_turn:
        return hints.for_another_terminal(text, context.variables)
    launcher = context.variables.get("PROMOTER_CALLED_AS")
    return hints.for_a_shell(text, launcher) if launcher else text


def _refuse(context: Context, options: argparse.Namespace, refusal: Refusal) -> int:
    if refusal.code == "usage":
        options.usage_error(str(refusal))
    if options.json:
        terminal.print_json({"error": refusal.message, "hint": refusal.hint, "code": refusal.code})
    else:
        text = _with_hints_that_work(context, f"promote-memory: {refusal}")
        print(printable(text), file=sys.stderr)
    return 1
