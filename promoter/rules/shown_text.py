"""Tells what a command says about its own failure from the text that it only shows."""

from __future__ import annotations

from promoter.rules.normalising import SHELLS
from promoter.text import late_re as re

_VIEWERS = frozenset(
    """ls cat head tail less more nl tac bat grep egrep fgrep rg ag find fd tree stat file wc du
    diff cmp sed awk sort uniq cut readlink realpath""".split()
)
_GIT_VIEWERS = ("diff", "show", "log", "grep", "blame", "status")
# These print nothing, or only what the command itself holds.
_QUIET = ("cd", "pushd", "echo", "printf", "pwd", "test", "[", "[[", "true", "false", "exit")
_LOOP_WORDS = ("for", "done", "fi", "}")
_LEADING_WORDS = ("sudo", "time", "command", "xargs", "if", "then", "else", "do", "!", "{")
_MISSING = "No such file or directory"


def without_shown_text(command: str, output: str) -> str:
    """Without diffs, the contents of files, and a viewer's word that a file is not there."""
    lines = output.split("\n")
    if "\n@@ " in output:
        lines = _without_hunks(lines)
    if "git" in command or _VIEWERS.intersection(
        word.rpartition("/")[2] for word in _words(command)
    ):
        steps = _steps(command)
        viewers = {step[0] for step in steps if _is_viewer(step)}
        lines = [
            line for line in lines if not (_MISSING in line and _program_in_prefix(line) in viewers)
        ]
        if viewers and all(_is_viewer(step) or step[0] in _QUIET for step in steps):
            lines = [line for line in lines if _is_complaint(line, viewers, command)]
    return "\n".join(lines)


def _without_hunks(lines: list[str]) -> list[str]:
    kept, in_hunk = [], False
    for line in lines:
        in_hunk = line.startswith("@@ ") or (in_hunk and line[:1] in " +-\\")
        if not in_hunk and not line.startswith(("diff -", "index ", "--- ", "+++ ")):
            kept.append(line)
    return kept


def _words(command: str) -> list[str]:
    return _one_step_a_line(command).split()


def _one_step_a_line(command: str) -> str:
    for joint in ("&&", ";", "|", "(", ")"):
        command = command.replace(joint, "\n")
    return command


def _steps(command: str) -> list[list[str]]:
    """Each program, with those of its arguments that are not quoted."""
    if "'" in command or '"' in command or "\\" in command:
        command = re.sub(r"""(?s)\\.|'[^']*'|"(?:\\.|[^"\\])*\"""", "", command)
    steps = []
    for step in _one_step_a_line(command).split("\n"):
        words = step.split()
        while words and (words[0] in _LEADING_WORDS or "=" in words[0] or words[0][0] in "-<>"):
            del words[0]
        if words and words[0] not in _LOOP_WORDS and words[0][0] != "#":
            steps.append([words[0].rpartition("/")[2], *words[1:]])
    return steps


def _is_viewer(step: list[str]) -> bool:
    program, *arguments = step
    if program == "git":
        words = (w for before, w in zip(step, arguments) if w[0] != "-" and before.lower() != "-c")
        return next(words, "") in _GIT_VIEWERS
    if program == "sed":
        return not any(word.startswith(("-i", "--in-place")) for word in arguments)
    if program == "find":
        return not any(word.startswith(("-exec", "-delete")) for word in arguments)
    return program in _VIEWERS


def _program_in_prefix(line: str) -> str:
    return line.partition(": ")[0].rpartition("/")[2]


def _is_complaint(line: str, viewers: set[str], command: str) -> bool:
    """A viewer signs its own complaints, and the shell's name a part of the command."""
    if _program_in_prefix(line) in SHELLS or line.startswith("(eval):"):
        parts = line.split(": ")[1:]
        return any(part in ("eval", "-c") or (part and part in command) for part in parts)
    if "git" in viewers and line.startswith(("fatal: ", "error: ")):
        return True
    return ": " in line and _program_in_prefix(line) in viewers
