"""Which programs a script runs, and where: through `sudo`, `uv run`, `bash -c` and `cd`."""

from __future__ import annotations

import os

from promoter.rules import spellings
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
_NEW_BRANCH = ("-b", "-B", "-c", "-C", "--create", "--orphan")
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
    """

    def __init__(self, words: list[str], command: Command, started_by: Run | None) -> None:
        self.program, self.arguments = program_name(words[0]), tuple(words[1:])
        self.plain_name = spellings.plain_name(self.program)
        self.command, self.started_by = command, started_by
        self.is_through_a_runner: bool = started_by is not None and (
            started_by.is_through_a_runner or started_by.plain_name in _RUNNERS
        )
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
        self._switched: tuple[str, str] | None = None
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
        words = command.words
        for _ in range(_MOST_WRAPPERS):
            outer = run = Run(words, command, outer)
            program, arguments = run.program, words[1:]
            directory = _directory_of(program, arguments, directory, self._home)
            run.number, run.directory = len(self.all), directory
            self.all.append(run)
            if self._switched and _is_nested(self._switched[0], directory):
                run.branch = self._switched[1]
            if program == "git" and (branch := _switched_to(arguments)) is not None:
                self._switched = (directory, branch)
            elif program == "eval":
                self._read(" ".join(arguments), directory, run)
            elif program in _SHELLS:
                for script in _scripts(arguments, command.inputs):
                    self._read(script, directory, run)
            if not (words := _wrapped(program, arguments) or _run_by(run.plain_name, arguments)):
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
    """The command that a runner such as `uv run` is given."""
    if program not in _RUNNERS:
        return []
    if program == "python":
        start = _first_operand(arguments, ["-W", "-X"])
        return arguments[start:] if arguments[start - 1 : start] == ["-m"] else []
    start = _first_operand(arguments, VALUED_OPTIONS.get(program, ["--directory", "--project"]))
    runner, rest = " ".join([program, *arguments[start : start + 1]]), arguments[start + 1 :]
    if runner not in spellings.RUNNERS:
        runner, rest = program, arguments
    if runner not in spellings.RUNNERS:
        return []
    if runner == "mise exec" and "--" in rest:
        return rest[rest.index("--") + 1 :]
    return rest[_first_operand(rest, spellings.RUNNERS[runner].split()) :]


def _switched_to(arguments: list[str]) -> str | None:
    """The branch after that git command, if it changes it. `checkout` may be given a file."""
    verb, *rest = arguments[_first_operand(arguments, VALUED_OPTIONS["git"]) :] or [""]
    if verb not in ("checkout", "switch") or "--" in rest:
        return None
    new = (name for flag, name in zip(rest, rest[1:]) if flag in _NEW_BRANCH)
    operands = [word for word in rest if not _is_option(word)]
    if not (name := next(new, "")):
        if len(operands) != 1:
            return None
        name = operands[0]
        ending = name.rpartition("/")[2].rpartition(".")
        is_file = name.endswith(("/", ".")) or (ending[1] and ending[2].isalpha())
        if verb == "checkout" and is_file:
            return None
    return "" if name == "-" or "--detach" in rest or "$" in name else name


def _is_nested(one: str, other: str) -> bool:
    shorter, longer = sorted((one + os.sep, other + os.sep), key=len)
    return bool(one and other) and longer.startswith(shorter)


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
