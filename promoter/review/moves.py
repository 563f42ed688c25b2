"""Memory that was left under an earlier path, and a memory directory that two projects share.

A sign of a move is only a reason to offer `relink`. Nothing here merges anything."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from promoter import disk, git
from promoter.hosts.claude_code.names import SHARED_MEMORY_HINT
from promoter.hosts.claude_code.project import Project, directory_key
from promoter.lessons.lesson import GLOBAL
from promoter.review.finding import Command, Finding
from promoter.store import cache, identity, relinks
from promoter.store.history import History
from promoter.workspace.projects import known_projects
from promoter.workspace.workspace import Workspace

_FILES_COMPARED = 40


def moves(workspace: Workspace, stranded: dict[str, str]) -> Iterator[Finding]:
    project = workspace.project
    gone = {**stranded, **dict.fromkeys(_gone_from_here(workspace), project.memory_dir)}
    known = identity.registered(project.context) if gone else {}
    relinked = identity.relinked_paths(project.context) if gone else set()
    by_path = {path: aliases for aliases in known.values() for path in aliases["paths"]}
    for root, folder in gone.items():
        if root in relinked or not disk.names(folder):
            continue
        if sign := _sign_of_move(project, root, folder, by_path.get(root, {})):
            message = f"memory was left under {root}, which is gone and {sign}"
            yield Finding("moved", None, message, Command("relink", root))


def shared_directory(workspace: Workspace) -> Iterator[Finding]:
    project = workspace.project
    others = {
        lesson.project: lesson
        for lesson in workspace.lessons
        if lesson.target != GLOBAL and not lesson.retired and not workspace.is_from_here(lesson)
    }
    for root, lesson in others.items():
        if directory_key(root) == directory_key(project.root) and os.path.isdir(root):
            message = (
                f"Claude Code gives {root} the same memory directory, so its lessons load here, "
                f'such as "{lesson.title}"'
            )
            yield Finding("shared_memory", None, message, SHARED_MEMORY_HINT, lesson.path)


def stranded_memory(project: Project) -> dict[str, str]:
    """Each project folder that is gone, with its memory directory. The same for every project."""
    with closing(History(project.context)) as history:
        written = [(root, folder) for folder, root in history.projects().items()]
    folders = filter(os.path.isdir, map(project.memory_dir_of, disk.names(project.projects_dir)))
    relinked = disk.stamp(relinks.path_in(project.state_dir))
    stamp = project.context.clock.today(), list(folders), relinked
    found = cache.remembered(
        project.context,
        f"homes {project.projects_dir}",
        stamp,
        lambda: [(one.root, one.memory_dir) for one in known_projects(project) if one.root],
    )
    return {root: folder for root, folder in (*found, *written) if not os.path.isdir(root)}


def _gone_from_here(workspace: Workspace) -> list[str]:
    """Folders that are gone, and had the memory directory that this one has."""
    key = directory_key(workspace.project.root)
    roots = {one.project for one in workspace.lessons if one.target != GLOBAL}
    return [root for root in roots if directory_key(root) == key and not os.path.isdir(root)]


def _sign_of_move(project: Project, root: str, folder: str, was: dict[str, list[str]]) -> str:
    if project.root in (*was.get("paths", ()), *was.get("former_paths", ())):
        return "was this project"
    if commits := was.get("root_commits"):
        first = git.first_commit(project.root, project.context.variables)
        if not first.why_unknown:
            return "had the same first commit" if first.commit in commits else ""
        if was["remotes"]:
            return "had the same remote" if git.main_remote(project.root) in was["remotes"] else ""
    if folder == project.memory_dir:
        return "had the same memory directory"
    if os.path.basename(root) == os.path.basename(project.root):
        return "had the same name"
    from promoter.hosts.claude_code.touched_files import touched_files

    names = list(islice(touched_files(os.path.dirname(folder), root), _FILES_COMPARED))
    here = [name for name in names if os.path.exists(os.path.join(project.root, name))]
    if len(here) > max(1, len(names) / 2):
        return "held the same files"
    if identity.folder_number(project.root) in was.get("folders", ()):
        return "had the same inode number"
    could_be = len(here) * 2 >= len(names) and not was.get("folders")
    return "lay beside this folder" if could_be and _looks_renamed(project, root, folder) else ""


def _looks_renamed(project: Project, root: str, folder: str) -> bool:
    """It has no memory, though it holds files from the time when its neighbour's was written."""
    if os.path.dirname(root) != os.path.dirname(project.root) or disk.names(project.memory_dir):
        return False
    here, there = _times_changed(project.root), _times_changed(folder)
    return bool(here and there) and min(here) <= max(there)


def _times_changed(folder: str) -> list[int]:
    stamps = (disk.stamp(os.path.join(folder, name)) for name in disk.names(folder))
    return [stamp[0] for stamp in stamps if stamp]
