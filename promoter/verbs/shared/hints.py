"""Our hints are written as `promote-memory VERB …`. A front end respells them to work there."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Mapping

from promoter.hosts.claude_code.names import SLASH_COMMAND
from promoter.store.gate import NOT_TYPED
from promoter.verbs.table import VERBS

_PROGRAM = "promote-memory"
# How a hint says that its command is for the user's own terminal.
_IN_A_TERMINAL = r"(?:shell|terminal)(?: of (?:your|their) own)?: (?:cd .+? && )?"
# To `token`, --project is the one project that a new token reaches.
_WITHOUT_A_PROJECT = ("token", "demo")
_HUNK_OF_A_DIFF = r"^@@.*(?:\n[-+ \\].*)*"


def for_claude_code(text: str) -> str:
    """For text that the user reads there. A command that is meant for a terminal stays."""
    typed = (name for name in VERBS if name not in NOT_TYPED)
    kept = f"{_HUNK_OF_A_DIFF}|(?:{_IN_A_TERMINAL}|!){_PROGRAM}"
    return _respelled(text, SLASH_COMMAND, (*typed, "--help"), kept)


def for_a_shell(text: str, launcher: str) -> str:
    """For a shell that does not find `promote-memory`, and called it as `launcher`."""
    verbs = (*VERBS, "serve", "mcp", "--help")
    return _respelled(text, shlex.quote(launcher), verbs, _HUNK_OF_A_DIFF)


def for_a_project(text: str, folder: str) -> str:
    """For a page, whose reader may paste a command in any folder. What it quotes stays."""
    verbs = "|".join(name for name in VERBS if name not in _WITHOUT_A_PROJECT)
    hint = rf"(?<![\w/.\\-]){_PROGRAM} (?:{verbs})(?![\w-])(?! --project)"
    named = f" --project {shlex.quote(folder)}"
    return re.sub(f'("[^"]*")|{hint}', lambda found: found[1] or found[0] + named, text)


def for_another_terminal(text: str, variables: Mapping[str, str]) -> str:
    """An agent's shell has the plugin on its PATH, and the user's own terminal does not."""

    def with_its_path(found: re.Match[str]) -> str:
        import shutil

        launcher = shutil.which(_PROGRAM, path=variables.get("PATH", "")) or _PROGRAM
        return found[1] or found[2] + shlex.quote(launcher)

    return re.sub(f"(?m)({_HUNK_OF_A_DIFF})|({_IN_A_TERMINAL}){_PROGRAM}(?= )", with_its_path, text)


def _respelled(text: str, program: str, verbs: Iterable[str], kept: str) -> str:
    hint = rf"(?<![\w/.\\-]){_PROGRAM}(?= (?:{'|'.join(verbs)})(?![\w-]))"
    return re.sub(f"(?m)({kept})|{hint}", lambda found: found[1] or program, text)
