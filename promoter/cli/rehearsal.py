"""Finds the plan that a command line would land, and writes nothing."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from promoter import disk
from promoter.cli.arguments import arguments_in, build_parser
from promoter.context import Context
from promoter.refusal import Refusal
from promoter.store.consent import Rehearsed
from promoter.store.plan import Plan
from promoter.verbs import door
from promoter.verbs.table import VERBS


def rehearse(context: Context, arguments: list[str]) -> Plan | None:
    """None if it never reaches the writer. The real run reports a refusal or a wrong usage."""
    verb = VERBS.get(arguments[0])
    if not (verb and verb.writes):
        return None
    context.is_rehearsal, context.progress = True, _stop_long_work
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            options = build_parser(verb.name).parse_args(arguments)
            with _stopping_at_any_write(context.cache_dir):
                door.call(context, verb, arguments_in(options, verb), options.project)
    except Rehearsed as rehearsed:
        return rehearsed.plan
    except (Refusal, SystemExit):
        pass
    return None


def _stop_long_work(done: int, total: int) -> None:
    raise Rehearsed


@contextmanager
def _stopping_at_any_write(cache_dir: str) -> Iterator[None]:
    """Tickets and mutes do not go through the writer, and must not be written twice or unasked."""
    is_watching = True

    def watch(event: str, details: tuple[Any, ...]) -> None:
        if is_watching and _is_write(event, details) and not isinstance(details[0], int):
            path = os.fsdecode(details[0])
            is_harmless = path == os.devnull or "__pycache__" in path
            if not (is_harmless or path == cache_dir or disk.is_inside(path, cache_dir)):
                raise Rehearsed

    sys.addaudithook(watch)
    try:
        yield
    finally:
        # Python cannot remove an audit hook.
        is_watching = False


def _is_write(event: str, details: tuple[Any, ...]) -> bool:
    if event == "open":
        return bool(details[2] & (os.O_WRONLY | os.O_RDWR))
    if event == "sqlite3.connect":
        return os.fsdecode(details[0]) != ":memory:" and not os.path.exists(details[0])
    return event in ("os.mkdir", "os.remove", "os.rename")
