"""The branch that a script has switched to, as its commands tell."""

from __future__ import annotations

import os

UNKNOWN_BRANCH = ""
_MOST_FOLDERS = 8
_NEW_BRANCH = ("--create", "--force-create", "--orphan")
_FOR_FILES = ("--", "--ours", "--theirs", "--patch", "-p")


class Branches:
    def __init__(self) -> None:
        # The latest first: a folder, its branch, and the one before. None is the starting one.
        self._switches: list[tuple[str, str | None, str | None]] = []

    def switched_to(self, folder: str) -> str | None:
        return self._latest(folder)[0]

    def follow(self, words: list[str], folder: str) -> None:
        """`words` are a command of git or gh, from its subcommand on."""
        if (name := _target(words)) is not None:
            current, previous = self._latest(folder)
            switch = (folder, previous if name == "-" else name, current)
            others = [one for one in self._switches if one[0] != folder]
            self._switches = [switch, *others][:_MOST_FOLDERS]

    def _latest(self, folder: str) -> tuple[str | None, str | None]:
        found = (one[1:] for one in self._switches if _is_nested(one[0], folder))
        return next(found, (None, UNKNOWN_BRANCH))


def _target(words: list[str]) -> str | None:
    """None if the branch stays."""
    if words[:2] == ["pr", "checkout"]:
        return UNKNOWN_BRANCH
    verb, *rest = words or [""]
    if verb not in ("checkout", "switch") or any(word in _FOR_FILES for word in rest):
        return None
    if not (name := _new_branch(rest)):
        if "--detach" in rest or "-d" in rest:
            return UNKNOWN_BRANCH
        operands = [word for word in rest if word == "-" or not word.startswith("-")]
        if len(operands) != 1 or (verb == "checkout" and _is_no_branch(operands[0])):
            return None
        name = operands[0].partition("/")[2] if "-t" in rest or "--track" in rest else operands[0]
    return UNKNOWN_BRANCH if "$" in name or "`" in name else name


def _new_branch(words: list[str]) -> str:
    for word, following in zip(words, [*words[1:], ""]):
        option, _, value = word.partition("=")
        is_short = word[:1] == "-" and word[1:].isalpha()
        if option in _NEW_BRANCH or (is_short and word[-1] in "bBcC"):
            return value or following
    return ""


def _is_no_branch(name: str) -> bool:
    """`checkout` also restores files. `release/1.x` is taken for a branch, and `a.py` is not."""
    stem, dot, ending = name.rpartition("/")[2].rpartition(".")
    has_file_ending = bool(dot) and ending.isalpha() and not (ending == "x" and stem[-1:].isdigit())
    is_path = name.startswith((".", "/")) or name.endswith(("/", "Makefile", "Dockerfile"))
    return name == "HEAD" or "*" in name or is_path or has_file_ending


def _is_nested(one: str, other: str) -> bool:
    shorter, longer = sorted((one + os.sep, other + os.sep), key=len)
    return bool(one and other) and longer.startswith(shorter)
