"""Where journals lie. Names match in any letter case."""

from __future__ import annotations

import os

from promoter import disk
from promoter.hosts.claude_code.project import Project

_USUAL = ("errors.md", "learnings.md")
IN_REPOSITORY = {
    "memory": _USUAL,
    ".learnings": _USUAL,
    ".claude": _USUAL,
    ".claude/memory": _USUAL,
    "tasks": ("lessons.md",),
}


def find_journals(project: Project, private_names: list[str]) -> list[str]:
    """`private_names` are the kinds' files, which are read in the memory directory only."""
    found = _matching(project.memory_dir, private_names)
    for folder in project.older_memory_dirs():
        found += _matching(folder, _USUAL)
    tops = _matching(project.tree, [place.partition("/")[0] for place in IN_REPOSITORY])
    for place, names in IN_REPOSITORY.items():
        top, _, below = place.partition("/")
        folders = [path for path in tops if os.path.basename(path).lower() == top]
        folders = (
            [p for folder in folders for p in _matching(folder, [below])] if below else folders
        )
        found += [path for folder in folders for path in _matching(folder, names)]
    return found


def searched_folders(project: Project) -> list[str]:
    in_repository = [os.path.join(project.tree, *place.split("/")) for place in IN_REPOSITORY]
    return [project.memory_dir, *project.older_memory_dirs(), *in_repository]


def _matching(folder: str, wanted: list[str] | tuple[str, ...]) -> list[str]:
    return [os.path.join(folder, name) for name in disk.names(folder) if name.lower() in wanted]
