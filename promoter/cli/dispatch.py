"""Finds the verb, and turns every refusal into a message with a hint."""

from __future__ import annotations

import argparse
import gc
import importlib
import io
import os
import sys
from functools import partial

from promoter import __version__
from promoter.cli.output import show
from promoter.refusal import Refusal
from promoter.store.database import DatabaseError
from promoter.text.inert import printable

VERBS = {
    "plan": "show the verdicts and the diff; write nothing",
    "apply": "promote what qualifies, or the entries named",
    "undo": "take back the last run, or one lesson",
    "status": "show paths, room, lessons and what needs attention",
    "demo": "run a real promotion on an example, in a temporary folder",
    "add": "record an error, learning, rule, decision, task or handoff",
    "scan": "find failures that recur in past conversations",
    "edit": "reword, restore or pin a lesson",
    "retire": "take a lesson out of its target, or close a task",
    "log": "tell what happened, when and why",
    "search": "find entries and lessons",
    "prime": "print the handoff, open tasks and decisions",
    "brief": "for /promote-memory: print the agent's brief",
    "tidy": "for /tidy-memory: brief, preview and accept",
}
_OVERVIEW = """\
Promotes the errors and learnings in your journals into a few rules that Claude Code loads.

New here? `promote-memory demo` shows a run and touches nothing of yours. In a project, `plan`
previews, `apply` writes and `undo` takes it back. Each verb has its own --help."""
_FORMATTER = partial(argparse.RawDescriptionHelpFormatter, width=100)


def build_parser(only: str = "") -> argparse.ArgumentParser:
    """With `only`, no other verb's code is loaded."""
    parser = argparse.ArgumentParser(
        "promote-memory", description=_OVERVIEW, formatter_class=_FORMATTER
    )
    parser.add_argument("--version", action="version", version=f"promote-memory {__version__}")
    verbs = parser.add_subparsers(dest="verb", metavar="VERB", required=True)
    for verb in [only] if only else VERBS:
        module = importlib.import_module(f"promoter.cli.{verb}")
        options = verbs.add_parser(
            verb,
            help=VERBS[verb],
            description=module.__doc__,
            formatter_class=_FORMATTER,
            allow_abbrev=False,
        )
        module.configure(options)
        options.add_argument(
            "--project", metavar="DIR", default=".", help="the project's folder (default: here)"
        )
        options.add_argument("--json", action="store_true", help="print JSON, never cut short")
        options.set_defaults(run=module.run, usage_error=options.error)
    return parser


def dispatch(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    verb = arguments[0] if arguments and arguments[0] in VERBS else ""
    # A run makes many objects and few cycles, and ends soon.
    gc.disable()
    try:
        options = build_parser(verb).parse_args(arguments or ["--help"])
        return _run(options)
    except KeyboardInterrupt:
        return 130
    finally:
        gc.enable()


def _run(options: argparse.Namespace) -> int:
    try:
        return int(options.run(options) or 0)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (Refusal, OSError, DatabaseError) as error:
        from promoter.store.writer import refusal_for

        refusal = refusal_for(error)
    if options.json:
        show(options, {"error": refusal.message, "hint": refusal.hint}, "")
    else:
        print(printable(f"promote-memory: {refusal}"), file=sys.stderr)
    return 1
