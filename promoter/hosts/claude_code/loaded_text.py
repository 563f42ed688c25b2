"""Every line that Claude Code puts before the model at the start of a conversation."""

from __future__ import annotations

import glob
import os
from collections.abc import Callable
from typing import Literal, NamedTuple

from promoter.hosts.claude_code import loading
from promoter.hosts.claude_code.project import Project

FileScope = Literal["managed", "user", "parent", "project", "local", "memory"]


class LoadedFile(NamedTuple):
    """`lines` are those that reach the model, by number; `fenced` are the numbers of its code.

    An imported file has the scope of its importer.
    """

    file: str
    scope: FileScope
    lines: dict[int, str]
    fenced: frozenset[int]
    characters: int
    imported_by: str = ""


class DeadImport(NamedTuple):
    file: str
    line: int
    path: str


class LoadedText(NamedTuple):
    """`files` are in the host's order. `deferred` rules load only once a matching file is read."""

    files: list[LoadedFile]
    dead_imports: list[DeadImport]
    deferred: list[str]


def loaded_text(project: Project, text_of: Callable[[str], str]) -> LoadedText:
    rules = glob.glob(os.path.join(glob.escape(project.config), "rules/**/*.md"), recursive=True)
    paths: dict[str, FileScope] = dict.fromkeys([project.claude_md, *rules], "user")
    paths.update({os.path.join(project.tree, "CLAUDE.md"): "project", project.memory_md: "memory"})
    files = []
    for path, scope in paths.items():
        lines = text_of(path).split("\n")
        layout = loading.layout(lines)
        rows = (
            loading.loaded_from_memory(lines, layout.shown) if scope == "memory" else layout.shown
        )
        shown = {row + 1: lines[row].rstrip("\r") for row in rows}
        fenced = frozenset(row + 1 for row in layout.fenced)
        files += [LoadedFile(path, scope, shown, fenced, len("\n".join(shown.values())))] * bool(
            shown
        )
    return LoadedText(files, [], [])
