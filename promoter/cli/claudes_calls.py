"""Marks the calls of ours in a command that Claude runs, so that the gate knows who is calling."""

from __future__ import annotations

import shlex

from promoter.hosts.process import CLAUDES_TURN
from promoter.rules.program_runs import Runs, program_name
from promoter.rules.shell_commands import split
from promoter.verbs.table import VERBS

PROGRAM = "promote-memory"
BY_CLAUDE, ASKED = "--by-claude=", "--asked="


def marked(script: str, flag: str, turn: str) -> str:
    """The flag goes after a call's last word, where the user's allow rules still match.

    A call inside another shell's script has no such place, so the environment carries the turn.
    """
    ends = [
        command.end
        for command in split(script)
        if command.script is script and _is_direct_call(command.words)
    ]
    is_hidden = len(_writing_calls(script)) > len(ends)
    for end in sorted(ends, reverse=True):
        script = f"{script[:end]} {flag}{script[end:]}"
    return f"export {CLAUDES_TURN}={shlex.quote(turn)}\n" * is_hidden + script


def without_marks(words: list[str]) -> tuple[list[str], str, str]:
    """The words as they were written, Claude's turn, and the proof of a yes."""
    turn, nonce = (
        next((word.removeprefix(flag) for word in words if word.startswith(flag)), "")
        for flag in (BY_CLAUDE, ASKED)
    )
    return [word for word in words if not word.startswith((BY_CLAUDE, ASKED))], turn, nonce


def _is_direct_call(words: list[str]) -> bool:
    return PROGRAM in map(program_name, words) and bool(_writing_calls(shlex.join(words)))


def _writing_calls(script: str) -> list[tuple[str, ...]]:
    """A first word that is no verb may be a variable that holds one."""
    calls = (words for words, _ in Runs(script, "").by_program.get(PROGRAM, ()))
    return [
        words
        for words in calls
        if words and (VERBS[words[0]].writes if words[0] in VERBS else words[0].startswith("$"))
    ]
