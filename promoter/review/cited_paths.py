"""Paths that the project's instructions cite, and that git has since renamed or deleted.

A path that git never had may be an example or a build product, so nothing is said of it.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator

from promoter import disk, git
from promoter.review.finding import TIDY, Finding
from promoter.review.secrets_and_repeats import Line, their_lines
from promoter.store import cache
from promoter.text.document import digest
from promoter.text.inert import inert
from promoter.workspace.rules_in_force import deferred_files
from promoter.workspace.workspace import Workspace

_PATH = r"(?<![\w/.~@$:*}>\\-])(?:\./)?[\w.][\w.-]{0,80}(?:/[\w.\[\]-]{1,80}){0,12}/?(?![\w/*{<-])"
_SPACED_PATH = r"`([\w.][\w. /-]{1,200})`"
# A link to a Markdown file is reported as a dead link.
_NOTE_LINK = r"\[[^\[\]]{0,200}\]\([^()]{1,200}\.md(?:#[^()]*)?\)"
_MENTIONS_A_CHANGE = (
    r"(?i)\b(?:removed|deleted|renamed|moved|replaced|replaces|dropped|retired|superseded|gone"
    r"|no longer|formerly|previously|used to (?:be|live)|there is no|re-?create|re-?add)\b"
    r"|已删除|已移除|已改名"
)
_MOST_PATHS, _MOST_RENAMES = 400, 10


def gone_paths(workspace: Workspace) -> Iterator[Finding]:
    tree = workspace.project.tree
    places = []
    for line in _lines_about_the_project(workspace):
        if not (paths := _paths_in(line.text)) or _mentions_the_change(line.text):
            continue
        for path in paths:
            folders = (tree, os.path.dirname(line.file))
            if not any(os.path.lexists(os.path.join(f, path)) for f in folders):
                places.append((path, line))
    missing = list(dict.fromkeys(path for path, _ in places))
    if not missing or not os.path.exists(os.path.join(tree, ".git")):
        return
    fates = cache.remembered(
        workspace.context,
        f"cited paths in {tree}",
        digest(repr((missing, git.history_stamp(tree)))),
        lambda: _History(workspace).fates(missing),
    )
    for path, line in places:
        if path in fates:
            fate = f"renamed to {fates[path]}" if fates[path] else "deleted"
            message = inert(f"cites {path}, which git has {fate}")
            yield Finding("path_gone", None, message, TIDY, line.file, line.number)


def _lines_about_the_project(workspace: Workspace) -> Iterator[Line]:
    """The user's own files speak of every project, so their paths are not this one's."""
    tree = workspace.project.tree
    deferred = [one for one in deferred_files(workspace.files) if disk.is_inside(one.file, tree)]
    lines = their_lines(workspace, deferred)
    return (line for line in lines if line.scope in ("project", "local", "memory"))


def _mentions_the_change(text: str) -> bool:
    return bool(re.search(_MENTIONS_A_CHANGE, re.sub(r"\S*[/_]\S*", "", text)))


def _paths_in(text: str) -> list[str]:
    text = re.sub(_NOTE_LINK, "", text[:2000])
    found = [*re.findall(_PATH, text, re.ASCII), *re.findall(_PATH, text)]
    found += [span for span in re.findall(_SPACED_PATH, text) if " " in span]
    words = (word.rstrip(".]") for word in found)
    paths = (posixpath.normpath(word) for word in words if "/" in word or "." in word)
    return [path for path in dict.fromkeys(paths) if path.partition("/")[0].strip(".")]


class _History:
    """What happened to files on the way to the commit that is checked out, or since, if staged."""

    def __init__(self, workspace: Workspace) -> None:
        self._tree, self._variables = workspace.project.tree, workspace.context.variables
        self._renames: dict[str, dict[str, str]] = {}

    def fates(self, paths: list[str]) -> dict[str, str]:
        """For each path that is gone, where it is now, or nothing if it was deleted."""
        fates = {}
        removals = {
            path: commit
            for start in range(0, len(paths), _MOST_PATHS)
            for path, commit in self._removals(paths[start : start + _MOST_PATHS]).items()
        }
        tracked = [f"/{path}/" for path in self._fields("ls-files", "-z")] if removals else []
        for path, commit in removals.items():
            place = self._new_place(path, commit)
            # A short path may be meant from another folder, and a bare name from any.
            namesakes = any(f"/{path}/" in one for one in tracked)
            has_moved = "/" in path and place
            if (has_moved or not namesakes) and not self._is_ignored(path):
                fates[path] = place
        return fates

    def _removals(self, paths: list[str]) -> dict[str, str]:
        """The last commit that removed each file, or a file of each folder. Empty if staged."""
        options = ("--no-renames", "--diff-filter=D", "--name-only", "-z")
        staged = self._fields("diff", "--cached", *options, "--", *paths)
        past = self._fields("log", "--no-show-signature", "--format=/%H", *options, "--", *paths)
        removals: dict[str, str] = {}
        commit, wanted = "", set(paths)
        for field in (*staged, *past):
            if field.startswith("/"):
                commit = field[1:]
                continue
            while field:
                if field in wanted:
                    removals.setdefault(field, commit)
                field = posixpath.dirname(field)
        return removals

    def _new_place(self, path: str, commit: str | None) -> str:
        for _ in range(_MOST_RENAMES):
            path = "" if commit is None else self._renamed(path, commit)
            if not path or os.path.lexists(os.path.join(self._tree, path)):
                return path
            commit = self._removals([path]).get(path)
        return ""

    def _renamed(self, path: str, commit: str) -> str:
        if commit not in self._renames:
            command = ("diff-tree", "-r", "--no-commit-id", commit)
            options = ("-M", "--diff-filter=R", "--name-status", "-z")
            fields = self._fields(*(command if commit else ("diff", "--cached")), *options)
            self._renames[commit] = dict(zip(fields[1::3], fields[2::3]))
        for old, new in self._renames[commit].items():
            inside = old[len(path) :]
            if f"{old}/".startswith(f"{path}/") and new.endswith(inside):
                return new.removesuffix(inside)
        return ""

    def _is_ignored(self, path: str) -> bool:
        """A file such as `.env` leaves git, and each clone makes its own."""
        return bool(self._fields("--no-literal-pathspecs", "check-ignore", "--", path, f"{path}/"))

    def _fields(self, *arguments: str) -> list[str]:
        output = git.read_history(self._tree, self._variables, *arguments)
        return [field.strip("\n") for field in output.split("\0") if field.strip("\n")]
