"""Whether a guard fires on an action. The hook and the replay both ask here."""

from __future__ import annotations

import os

from promoter.rules import path_globs
from promoter.rules.program_runs import UNKNOWN_DIRECTORY, VALUED_OPTIONS, Runs, program_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Any

    from promoter.hosts.action import Action

    Guard = Mapping[str, Any]

_LONGEST_TRIGGER = 24
# Their long options have one dash, so `-name` does not hold `-n`.
_WITHOUT_BUNDLES = ("find", "go", "java", "terraform", "ffmpeg", "openssl", "xcodebuild")
_WITH_MESSAGES = {"commit", "tag", "merge", "stash", "notes"}


class Matcher:
    """`is_here` is asked about a folder or a file, and `branch_in` about a folder."""

    def __init__(
        self, action: Action, is_here: Callable[[str], bool], branch_in: Callable[[str], str]
    ) -> None:
        self._action, self._is_here, self._branch_in = action, is_here, branch_in
        self._runs: Runs | None = None
        self._old_text: str | None = None

    def fires(self, guard: Guard, is_global: bool) -> bool:
        if guard.get("command"):
            folders = {one for name in guard["command"] for one in self._folders(name, guard)}
            return any(self._applies(guard, is_global, folder, folder) for folder in folders)
        path = self._action.path
        return (
            bool(path)
            and (not guard.get("path") or self._is_among(guard["path"]))
            and not self._is_among(guard.get("not_path", ()))
            and self._applies(guard, is_global, path, os.path.dirname(path))
            and (not guard.get("adds") or any(map(self._adds, guard["adds"])))
        )

    def _applies(self, guard: Guard, is_global: bool, place: str, folder: str) -> bool:
        branches = guard.get("branch")
        if place == UNKNOWN_DIRECTORY:
            return is_global and not branches
        if not (is_global or self._is_here(place)):
            return False
        return not branches or self._branch_in(folder) in branches

    def _folders(self, command: str, guard: Guard) -> Iterable[str]:
        """Where the action runs that command with the guard's arguments."""
        # The hook never sees a call without the word, so the replay must not count one.
        if not self._action.command or _command_trigger(command) not in self._action.command:
            return
        self._runs = self._runs or Runs(
            self._action.command, self._action.directory, self._action.home
        )
        program, subcommands, flags = _parts(command)
        for arguments, folder in self._runs.by_program.get(program, ()):
            if _starts_with(arguments, subcommands, VALUED_OPTIONS.get(program)):
                has = _Arguments(program, arguments).has
                is_wanted = not guard.get("with") or any(map(has, guard["with"]))
                is_excused = any(map(has, guard.get("without", ())))
                if is_wanted and not is_excused and all(map(has, flags)):
                    yield folder

    def _is_among(self, globs: Sequence[str]) -> bool:
        action = self._action
        return any(path_globs.matches(one, action.path, action.tree, action.home) for one in globs)

    def _adds(self, text: str) -> bool:
        count = sum(new.count(text) for new in self._action.new_texts)
        if count and self._old_text is None:
            self._old_text = self._action.old_text()
        return count > (self._old_text or "").count(text)


def trigger_words(guard: Guard) -> list[str]:
    """Plain ASCII words, one of which is in the JSON of any call that can fire the guard."""
    if guard.get("command"):
        return sorted({_command_trigger(command) or "command" for command in guard["command"]})
    added = [_plain_word(text) for text in guard.get("adds", ())]
    paths = [
        _glob_trigger(one) for glob in guard.get("path", ()) for one in path_globs.choices(glob)
    ]
    usable = [words for words in (added, paths) if words and all(words)]
    best = max(usable, key=lambda words: min(map(len, words)), default=None)
    return sorted(set(best or ("file_path", "notebook_path")))


class _Arguments:
    def __init__(self, program: str, arguments: Sequence[str]) -> None:
        self._words: set[str] = set()
        self._letters: set[str] = set()
        has_message = program == "git" and not _WITH_MESSAGES.isdisjoint(arguments)
        remaining = iter(arguments)
        for word in remaining:
            is_short = word[:1] == "-" and word[1:2] != "-"
            if has_message and (word == "--message" or (is_short and "m" in word)):
                if not is_short or word.index("m") == len(word) - 1:
                    next(remaining, "")
                word = word[: word.index("m") + 1] if is_short else word
            self._words.update((word, word.removeprefix("./")))
            if word.startswith("-"):
                self._words.add(word.partition("=")[0])
            if is_short and program not in _WITHOUT_BUNDLES and word[1:].isalnum():
                self._letters.update(word[1:])
        self._in_order = "\0".join(("", *arguments, "")).replace("=", "\0")

    def has(self, wanted: str) -> bool:
        if wanted in self._words:
            return True
        if wanted[0] == "-" and wanted[1:].isalpha():
            return self._letters.issuperset(wanted[1:])
        # `--env=prod` and `--env prod` are the same.
        pieces = wanted.replace("=", " ").split()
        return len(pieces) > 1 and "\0".join(("", *pieces, "")) in self._in_order


def _parts(command: str) -> tuple[str, list[str], list[str]]:
    """The program, its subcommands, and its flags."""
    program, *words = command.split()
    flags = [word for word in words if word.startswith("-")]
    return program_name(program), [word for word in words if word not in flags], flags


def _starts_with(
    arguments: Sequence[str], subcommands: list[str], valued: list[str] | None
) -> bool:
    """Where the options that take a value are not known, any option may take one."""
    found, previous = 0, ""
    for word in arguments:
        if found == len(subcommands) or word == "--":
            break
        is_value = valued is not None and previous in valued
        may_be_value = valued is None and previous.startswith("-") and "=" not in previous
        if word == subcommands[found] and not is_value:
            found += 1
        elif not (is_value or may_be_value or word.startswith(("-", "+"))):
            return False
        previous = word
    return found == len(subcommands)


def _command_trigger(command: str) -> str:
    program, subcommands, _ = _parts(command)
    return max(map(_plain_word, (*reversed(subcommands), program)), key=len)


def _glob_trigger(glob: str) -> str:
    before, bracket, rest = glob.partition("[")
    literal = f"{before} {rest.rpartition(']')[2]}" if bracket else glob
    return _plain_word(literal.partition("/")[2] if glob.startswith("~") else literal)


def _plain_word(text: str) -> str:
    """The longest stretch that neither JSON nor a shell pattern would change."""
    kept = (char if char.isascii() and (char.isalnum() or char in "_.-") else " " for char in text)
    return max("".join(kept).split(), key=len, default="")[:_LONGEST_TRIGGER]
