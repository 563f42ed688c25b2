"""Which programs a script runs, and where: through `sudo`, `uv run`, `bash -c` and `cd`."""

from __future__ import annotations

import os

from promoter.rules import spellings
from promoter.rules.branch_switches import Branches
from promoter.rules.shell_commands import Command, is_assignment, split

UNKNOWN_DIRECTORY = ""
_LONGEST_PATH = 4096
# Both keep the time linear: wrappers around one command, and readings of one character.
_MOST_WRAPPERS = _MOST_READINGS = 8
_DEEPEST = 60
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
# Programs that run their arguments, each with its options that take a value.
_WRAPPERS = {
    "builtin": "",
    "command": "",
    "doas": "-u -C",
    "env": "-u --unset -C --chdir",
    "exec": "-a",
    "nice": "-n --adjustment",
    "nohup": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "sudo": "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U -r -t",
    "time": "-f --format -o --output",
    "timeout": "-k --kill-after -s --signal",
    "watch": "-n --interval",
    "xargs": "-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter --arg-file",
}
_DIRECTORY_OPTIONS = {
    "env": ("-C", "--chdir"),
    "git": ("-C",),
    "make": ("-C", "--directory"),
    "npm": ("--prefix",),
    "pnpm": ("-C", "--dir"),
    "sudo": ("-D", "--chdir"),
    "yarn": ("--cwd",),
}
# The options before a subcommand that take a value, for programs whose others take none.
VALUED_OPTIONS = {
    "cargo": "-C -Z --config --color --manifest-path".split(),
    "git": "-C -c --git-dir --work-tree --namespace --config-env".split(),
    "npm": "-w --workspace --prefix --registry --loglevel --cache --userconfig".split(),
    "pnpm": "-C --dir -F --filter --reporter --loglevel --workspace-concurrency".split(),
}
_PLACE_OPTIONS = ["-C", "--cwd", "--directory", "--filter", "--project"]
_SAME_PROJECT = (
    "$PWD",
    "${PWD}",
    "$(pwd)",
    "$(git rev-parse --show-toplevel)",
)
_RUNNERS = {runner.partition(" ")[0] for runner in spellings.RUNNERS}


class Run:
    """`branch` is the one that the script has switched to by then: None if none, "" if unknown.

    `started_by` is the run that wraps this one, such as `sudo`, or a runner such as `uv run`.
    `path` is the program as it was written, unless it is a bare name that the shell looks up.
    """

    def __init__(self, words: list[str], command: Command, started_by: Run | None) -> None:
        self.program, self.arguments = program_name(words[0]), tuple(words[1:])
        self.plain_name = spellings.without_release(self.program)
        self.path = words[0] if "/" in words[0] else ""
        self.command, self.started_by = command, started_by
        self.is_through_a_runner: bool = bool(started_by and started_by.is_through_a_runner)
        self.number, self.directory = 0, UNKNOWN_DIRECTORY
        self.branch: str | None = None

    def leads_to(self, later: Run) -> bool:
        """Whether it comes earlier in the same chain of `&&`."""
        one, other = self.command, later.command
        shared = 0
        while one.subshell[shared : shared + 1] == other.subshell[shared : shared + 1] != ():
            shared += 1
        return self.number < later.number and one.chain[shared] == other.chain[shared]


class Runs:
    """`all` has them in the order of the script."""

    def __init__(self, script: str, directory: str, home: str = "") -> None:
        self.script, self._home = script, home
        self.all: list[Run] = []
        self._allowance = _MOST_READINGS * len(script)
        self._branches = Branches()
        self._read(script, directory, None)

    def _read(self, script: str, start: str, outer: Run | None) -> None:
        if self._allowance <= 0 or (outer and len(outer.command.subshell) > _DEEPEST):
            return
        self._allowance -= len(script)
        # For each subshell: the directories of `pushd`, the previous one, and the current one.
        places: dict[tuple[int, ...], tuple[list[str], str, str]] = {(): ([], start, start)}
        for command in split(script):
            own = subshell = command.subshell
            while subshell not in places:
                subshell = subshell[:-1]
            pushed, previous, directory = places[subshell]
            if outer:
                command.subshell = (*outer.command.subshell, -1 - outer.number, *own)
                command.chain = outer.command.chain + command.chain
            self._unwrap(command, directory, outer)
            program, *arguments = command.words
            if program in ("cd", "pushd", "popd"):
                target = next((word for word in arguments if not _is_option(word)), "~")
                if program == "popd":
                    reached = pushed.pop() if pushed else directory
                else:
                    reached = previous if target == "-" else _moved(directory, target, self._home)
                    pushed += [directory] * (program == "pushd")
                places[own] = (pushed, directory, reached)

    def _unwrap(self, command: Command, directory: str, outer: Run | None) -> None:
        words, has_runner = command.words, False
        for _ in range(_MOST_WRAPPERS):
            outer = run = Run(words, command, outer)
            program, arguments = run.program, words[1:]
            directory = _directory_of(program, arguments, directory, self._home)
            run.number, run.directory = len(self.all), directory
            run.is_through_a_runner |= has_runner
            run.branch = self._branches.switched_to(directory)
            self.all.append(run)
            if program in ("git", "gh"):
                start = _first_operand(arguments, VALUED_OPTIONS["git"])
                self._branches.follow(arguments[start:], directory)
            elif program == "eval":
                self._read(" ".join(arguments), directory, run)
            elif program in _SHELLS:
                for script in _scripts(arguments, command.inputs):
                    self._read(script, directory, run)
            if not (words := _wrapped(program, arguments)):
                words, has_runner = _run_by(spellings.plain_name(program), arguments), True
            if not words:
                return


def program_name(word: str) -> str:
    return word.rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")


def _is_option(word: str) -> bool:
    return word.startswith("-") and word != "-"


def _first_operand(arguments: list[str], valued: list[str]) -> int:
    index = 0
    while index < len(arguments) and (word := arguments[index]).startswith(("-", "+")):
        takes_value = word in valued or (word[1:].isalpha() and f"-{word[-1]}" in valued)
        index += 1 + takes_value
    return index


def _wrapped(program: str, arguments: list[str]) -> list[str]:
    if program == "find":
        starts = (i for i, word in enumerate(arguments) if word in ("-exec", "-execdir", "-ok"))
        return arguments[next(starts, len(arguments)) + 1 :]
    if program not in _WRAPPERS or (program == "command" and arguments[:1] in (["-v"], ["-V"])):
        return []
    index = _first_operand(arguments, _WRAPPERS[program].split()) + (program == "timeout")
    while index < len(arguments) and is_assignment(arguments[index]):
        index += 1
    return arguments[index:]


def _run_by(program: str, arguments: list[str]) -> list[str]:
    """The command that a runner such as `uv run` is given, or an interpreter's script."""
    if program == "python" or program in _SHELLS:
        return _interpreted(arguments)
    if program not in _RUNNERS:
        return []
    start = _first_operand(arguments, VALUED_OPTIONS.get(program, _PLACE_OPTIONS))
    runner, rest = " ".join([program, *arguments[start : start + 1]]), arguments[start + 1 :]
    if runner not in spellings.RUNNERS and program in spellings.RUN_IS_OPTIONAL:
        rest = rest if runner.endswith(" run") else arguments[start:]
        return rest if rest and rest[0] in spellings.NODE_PROGRAMS else []
    if runner not in spellings.RUNNERS:
        runner, rest = program, arguments
    if runner not in spellings.RUNNERS:
        return []
    if program == "mise" and "--" in rest:
        return rest[rest.index("--") + 1 :]
    start = _first_operand(rest, spellings.RUNNERS[runner].split())
    while start < len(rest) and is_assignment(rest[start]):
        start += 1
    return rest[start:]


def _interpreted(arguments: list[str]) -> list[str]:
    """With `-c` or `-s` no file is named, and with `-n` it is only checked."""
    start = _first_operand(arguments, ["-W", "-X", "-o", "--rcfile"])
    options, command = arguments[:start], arguments[start:]
    letters = "".join(word for word in options if word[1:].isalpha())
    if not command or letters.endswith("m"):
        return command
    if "-" in options or any(letter in letters for letter in "csn"):
        return []
    return [os.path.join(".", command[0]).replace(os.sep, "/"), *command[1:]]


def _scripts(arguments: list[str], inputs: list[str]) -> list[str]:
    index = _first_operand(arguments, ["-o", "-O", "--rcfile"])
    letters = "".join(word for word in arguments[:index] if word[1:].isalpha())
    if "c" in letters:
        return arguments[index : index + 1]
    return inputs if index >= len(arguments) or "s" in letters else []


def _directory_of(program: str, arguments: list[str], directory: str, home: str) -> str:
    if not (options := _DIRECTORY_OPTIONS.get(program)):
        return directory
    # After the first operand, `-C` is a subcommand's or another program's.
    valued = VALUED_OPTIONS.get(program) or _WRAPPERS.get(program, "").split()
    own = arguments[: _first_operand(arguments, valued)] if valued else arguments
    for word, following in zip(own, [*own[1:], "."]):
        name, equals, value = word.partition("=")
        if name in options:
            directory = _moved(directory, value if equals else following, home)
    return directory


def _moved(directory: str, target: str, home: str) -> str:
    first, slash, rest = target.partition("/")
    if first in ("~", "$HOME", "${HOME}"):
        target = (home or "$HOME") + slash + rest
    elif first in _SAME_PROJECT:
        target = f"./{rest}"
    path = os.path.join(directory, target)
    is_known = os.path.isabs(path) and not any(char in target for char in "$`\0")
    return os.path.normpath(path) if is_known and len(path) < _LONGEST_PATH else UNKNOWN_DIRECTORY
