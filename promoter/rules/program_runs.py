"""Which programs a script runs, and where: through `sudo`, `bash -c`, `cd` and `git -C`."""

from __future__ import annotations

import os

from promoter.rules.shell_commands import Command, is_assignment, split

UNKNOWN_DIRECTORY = ""
_LONGEST_PATH = 4096
# Both keep the time linear: wrappers around one command, and readings of one character.
_MOST_WRAPPERS = _MOST_READINGS = 8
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
_SAME_PROJECT = (
    "$PWD",
    "${PWD}",
    "$(pwd)",
    "$(git rev-parse --show-toplevel)",
)


class Runs:
    """`by_program` has each program's distinct runs, as (arguments, directory)."""

    def __init__(self, script: str, directory: str, home: str = "") -> None:
        self._home = home
        self.by_program: dict[str, set[tuple[tuple[str, ...], str]]] = {}
        self._scripts = [(script, directory)]
        allowance = _MOST_READINGS * len(script)
        while self._scripts and allowance > 0:
            script, directory = self._scripts.pop()
            allowance -= len(script)
            self._read(script, directory)

    def _read(self, script: str, start: str) -> None:
        # For each subshell: the directories of `pushd`, the previous one, and the current one.
        places: dict[tuple[int, ...], tuple[list[str], str, str]] = {(): ([], start, start)}
        for command in split(script):
            subshell = command.subshell
            while subshell not in places:
                subshell = subshell[:-1]
            pushed, previous, directory = places[subshell]
            self._unwrap(command, directory)
            program, *arguments = command.words
            if program in ("cd", "pushd", "popd"):
                target = next((word for word in arguments if not _is_option(word)), "~")
                if program == "popd":
                    reached = pushed.pop() if pushed else directory
                else:
                    reached = previous if target == "-" else _moved(directory, target, self._home)
                    pushed += [directory] * (program == "pushd")
                places[command.subshell] = (pushed, directory, reached)

    def _unwrap(self, command: Command, directory: str) -> None:
        words = command.words
        for _ in range(_MOST_WRAPPERS):
            program, arguments = program_name(words[0]), words[1:]
            directory = _directory_of(program, arguments, directory, self._home)
            self.by_program.setdefault(program, set()).add((tuple(arguments), directory))
            if program == "eval":
                self._scripts.append((" ".join(arguments), directory))
            elif program in _SHELLS:
                self._scripts += [(one, directory) for one in _scripts(arguments, command.inputs)]
            if not (words := _wrapped(program, arguments)):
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
