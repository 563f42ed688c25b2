"""The commands that failed in one transcript, each with the command that worked next."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from promoter.hosts.claude_code.names import SHELL_TOOLS
from promoter.hosts.conversation import ToolCall
from promoter.rules.signature import programs_in, signature
from promoter.text.inert import printable
from promoter.text.secrets import masked

MAX_FAILURES = 5000
# How many later commands may hold the fix.
WINDOW = 6
_QUERY = (
    r"^(?:git (?:status|diff|log|show|branch$|remote -v)|\S+ (?:list|show|ls|freeze|info|view)\b"
    r"|env\b|type )| --?(?:version|help|V)\b"
)
_LOOKING = frozenset("ls cat head tail grep rg find which pwd wc sed stat file tree shell".split())
_HIDES_THE_STATUS = r"2>&1 *\| *(?:tail|head)\b[^|;&\n]*$"
_SURE_ERROR = (
    r"(?m)^(?:(?:\S*sh|\(eval\)):.{0,80} command not found.*|fatal: .+"
    r"|(?:ModuleNotFoundError|ImportError): .+|Error: Cannot find module .+"
    r"|npm (?:error|ERR!) Missing script: .+|make: \*\*\* No rule to make target .+)$"
)


class Failure(NamedTuple):
    """`number` is its place among the transcript's commands."""

    signature: str
    call: str
    at: str
    number: int
    command: str
    worked_next: str = ""


class FailedCommands:
    """Goes on from the `earlier` failures, which were found among so many `commands`."""

    def __init__(self, earlier: Iterable[Any], commands: int, now: str) -> None:
        self.failures = [Failure(*row) for row in earlier]
        self.commands, self._now = commands, now

    def see(self, call: ToolCall) -> None:
        if call.tool not in SHELL_TOOLS or call.was_rejected:
            return
        self.commands += 1
        command = str(call.input.get("command", ""))[:4000]
        error = call.output if call.has_failed else _hidden_error(command, call.output)
        if not error:
            self._take_as_fix(command)
        elif len(self.failures) < MAX_FAILURES and (name := signature(command, error)):
            at = call.at or self._now
            copy_proof = f"{call.id} {call.at}"
            self.failures.append(Failure(name, copy_proof, at, self.commands, _short(command)))

    def _take_as_fix(self, command: str) -> None:
        unsolved: dict[str, int] = {}
        for index in reversed(range(len(self.failures))):
            failure = self.failures[index]
            if failure.worked_next or self.commands - failure.number > WINDOW:
                break
            unsolved.setdefault(failure.signature, index)
        if unsolved and not _is_read_only(command):
            for index in unsolved.values():
                self.failures[index] = self.failures[index]._replace(worked_next=_short(command))


def _hidden_error(command: str, output: str) -> str:
    """A pipe exits 0 whatever went into it. Only an unmistakable line counts as a failure."""
    if "2>&1" not in command or not re.search(_HIDES_THE_STATUS, command) or _is_read_only(command):
        return ""
    found = re.search(_SURE_ERROR, output[-2000:])
    return f"Exit code 1\n{output}" if found else ""


def _is_read_only(command: str) -> bool:
    is_query = re.search(_QUERY, command) and "&&" not in command
    programs = programs_in(command)
    return bool(is_query) or (_LOOKING.issuperset(programs) and " -i" not in command)


def _short(command: str) -> str:
    text = " ".join(masked(printable(command)).split())
    return text if len(text) <= 240 else text[:240].rpartition(" ")[0] + " …"
