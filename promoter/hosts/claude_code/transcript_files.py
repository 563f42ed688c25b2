"""Finds the transcripts of a project's conversations."""

from __future__ import annotations

import functools
import glob
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from promoter import disk, git
from promoter.hosts.claude_code.json_lines import part_of, records
from promoter.hosts.claude_code.project import KEY_LIMIT, Project, as_host_spells, directory_key

# Any other folder was named by CLAUDE_CODE_PROJECT_DIR_NAME, and may hold any project's.
_KEY_OF_A_PATH = re.compile(r"-|[A-Za-z]--")
_OPENING_BYTES = 2**18


class Transcript(NamedTuple):
    path: str
    conversation: str


def find_transcripts(project: Project) -> list[Transcript]:
    """Newest first. A key alone proves nothing: `app/v2` and `app-v2` share one."""
    # On Windows the drive's letter comes in either case.
    keys = tuple(directory_key(tree)[:KEY_LIMIT].lower() for tree in git.all_trees(project.root))
    chosen = project.context.variables.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    belongs = membership(project)
    found = []
    for name in disk.names(project.projects_dir):
        folder, ours = os.path.join(project.projects_dir, name), []
        if name.lower().startswith(keys) or name == chosen or not _KEY_OF_A_PATH.match(name):
            # Subagents come after their conversation, and go with it wherever they worked.
            directories: dict[str, str] = {}
            for one in transcripts_in(folder):
                directory = directories.get(one.conversation) or starting_directory(one.path)
                directories[one.conversation] = directory
                if belongs(directory) if directory else name.lower() in keys:
                    ours.append(one)
        found += ours or _of_removed_worktree(project, folder)
    return sorted(found, key=lambda transcript: disk.stamp(transcript.path), reverse=True)


def transcripts_left_at(project: Project, former_path: str) -> list[Transcript]:
    """Those of the time before the project moved."""
    found = transcripts_in(os.path.join(project.projects_dir, directory_key(former_path)))
    return [one for one in found if disk.is_inside(starting_directory(one.path), former_path)]


def _of_removed_worktree(project: Project, folder: str) -> list[Transcript]:
    """Git forgets a worktree, but the host told Claude there which memory folder was its own."""
    with suppress(OSError):
        stamp = disk.stamp(folder)
        directory = _directory_of(folder, stamp)
        if directory and not os.path.exists(directory):
            return _by_memory_key(folder, stamp).get(directory_key(project.root), [])
    return []


# A run over all projects asks about every folder once for each project.
@functools.lru_cache(maxsize=4096)
def _directory_of(folder: str, _stamp: object) -> str:
    paths = (os.path.join(folder, name) for name in disk.names(folder) if name.endswith(".jsonl"))
    return next(filter(None, map(starting_directory, paths)), "")


@functools.lru_cache(maxsize=4096)
def _by_memory_key(folder: str, _stamp: object) -> dict[str, list[Transcript]]:
    memory = re.escape(os.path.dirname(folder)) + r"[/\\]([\w-]+)[/\\]memory"
    keys: dict[str, str] = {}
    found: dict[str, list[Transcript]] = {}
    for one in transcripts_in(folder):
        if one.conversation not in keys:
            named = re.search(memory, _system_prompt(one.path))
            keys[one.conversation] = named[1] if named else ""
        found.setdefault(keys[one.conversation], []).append(one)
    return found


def _system_prompt(path: str) -> str:
    """Empty for older hosts, which do not record it."""
    with open(path, "rb") as file:
        start = file.read(_OPENING_BYTES).find(b'"prompt_snapshot"')
    if start < 0:
        return ""
    snapshot = part_of(next(records(path, (b'"prompt_snapshot"',)), {}), "attachment")
    pieces = snapshot.get("systemPrompt")
    return "\n".join(map(str, pieces if isinstance(pieces, list) else [pieces]))


def transcripts_in(folder: str) -> Iterator[Transcript]:
    for pattern in ("*.jsonl", "*/subagents/*.jsonl", "*/subagents/workflows/*/*.jsonl"):
        for path in glob.glob(os.path.join(glob.escape(folder), pattern)):
            if os.path.isfile(path) and os.access(path, os.R_OK):
                top = path[len(folder) :].lstrip(os.sep).split(os.sep)[0]
                yield Transcript(path, top.removesuffix(".jsonl"))


def starting_directory(path: str) -> str:
    try:
        found = (record.get("cwd") for record in records(path, (b'"cwd"',)))
        return next((directory for directory in found if isinstance(directory, str)), "")
    except FileNotFoundError:  # The host deletes old transcripts at any time.
        return ""


def membership(project: Project) -> Callable[[str], bool]:
    """A test of whether a conversation that began in a directory is the project's."""
    trees = [as_host_spells(tree) for tree in git.all_trees(project.root)]

    @functools.lru_cache(maxsize=1024)
    def belongs(directory: str) -> bool:
        if not os.path.isabs(directory):
            return False
        if os.path.isdir(directory):
            tree = git.work_tree(os.path.realpath(directory))
            if os.path.exists(os.path.join(tree, ".git")):
                return as_host_spells(git.main_tree(tree)) == as_host_spells(project.root)
        return any(disk.is_inside(as_host_spells(directory), tree) for tree in trees)

    return belongs
