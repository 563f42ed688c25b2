"""Marks the calls of ours in a command that Claude runs, so that the gate knows who is calling."""

from __future__ import annotations

import shlex

from promoter.hosts.process import CLAUDES_TURN
from promoter.rules.program_runs import Runs, program_name
from promoter.rules.shell_commands import split
from promoter.verbs.table import VERBS

PROGRAM, PACKAGE = "promote-memory", "promoter"
_ONLY_TAKE_TEXT = ("echo", "printf", "grep", "rg", "git", "ls", "cat")


def marked(script: str, flag: str, turn: str) -> str:
    """The flag goes after a call's last word, where the user's allow rules still match.

    A call that a shell, a runner or a variable makes has no such place, so the environment carries
    the turn.
    """
    commands = list(split(script))
    ends = [
        command.end
        for command in commands
        if command.script is script and _is_direct_call(command.words)
    ]
    is_hidden = len(_writing_calls(script)) > len(ends) or any(
        _may_call(command.words) for command in commands if not _is_direct_call(command.words)
    )
    for end in sorted(ends, reverse=True):
        script = f"{script[:end]} {flag}{script[end:]}"
    return f"export {CLAUDES_TURN}={shlex.quote(turn)}\n" * is_hidden + script


def _is_direct_call(words: list[str]) -> bool:
    """`find` would take a last word for its own."""
    names = [program_name(word) for word in words]
    return PROGRAM in names and names[0] != "find" and bool(_writing_calls(shlex.join(words)))


def _may_call(words: list[str]) -> bool:
    """Such as `uv run promote-memory undo`, `python -m promoter undo` or `$PM undo`."""
    if program_name(words[0]) in _ONLY_TAKE_TEXT:
        return False
    if program_name(words[0]) == "xargs" and program_name(words[-1]) == PROGRAM:
        return True
    return any(
        verb in VERBS and VERBS[verb].writes
        for place, (word, verb) in enumerate(zip(words, words[1:]))
        if program_name(word) in (PROGRAM, PACKAGE) or (place == 0 and word.startswith(("$", "`")))
    )


def _writing_calls(script: str) -> list[tuple[str, ...]]:
    """A first word that is no verb may be a variable that holds one."""
    runs = (run for run in Runs(script, "").all if not run.is_through_a_runner)
    calls = (run.arguments for run in runs if run.program == PROGRAM)
    return [
        words
        for words in calls
        if words and (VERBS[words[0]].writes if words[0] in VERBS else words[0].startswith("$"))
    ]
