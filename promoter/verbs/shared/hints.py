"""Our hints are written as `promote-memory VERB …`. A front end respells them to work there."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable

from promoter.hosts.claude_code.names import SLASH_COMMAND
from promoter.store.gate import NOT_TYPED
from promoter.verbs.table import VERBS


def for_claude_code(text: str) -> str:
    """A command after `cd … &&` is meant for a terminal, and stays."""
    typed = (name for name in VERBS if name not in NOT_TYPED)
    return _respelled(text, SLASH_COMMAND, (*typed, "--help"), unless_after="(?<!&& )")


def for_a_shell(text: str, launcher: str) -> str:
    """For a shell that does not find `promote-memory`, and called it as `launcher`."""
    return _respelled(text, shlex.quote(launcher), (*VERBS, "serve", "mcp", "--help"))


def _respelled(text: str, program: str, verbs: Iterable[str], unless_after: str = "") -> str:
    """The lines of a diff are the user's text, so they are matched first and kept."""
    hunk = r"^@@.*(?:\n[-+ \\].*)*"
    hint = rf"(?<![\w/.\\-]){unless_after}promote-memory(?= (?:{'|'.join(verbs)})(?![\w-]))"
    return re.sub(f"(?m)({hunk})|{hint}", lambda found: found[1] or program, text)
