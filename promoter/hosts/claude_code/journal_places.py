"""Where journals lie. Names match in any letter case."""

from __future__ import annotations

import os

from promoter import disk
from promoter.hosts.claude_code.project import Project

_USUAL = ("errors.md", "learnings.md")
IN_REPOSITORY = {
    "memory": _USUAL,
    ".learnings": _USUAL,
    ".claude": (*_USUAL, "lessons.md", "napkin.md"),
    ".claude/memory": _USUAL,
    "tasks": ("lessons.md",),
    ".codex": ("napkin.md",),
}
# Every Markdown file in these is a journal, down to so many folders below.
WHOLE_FOLDERS = {".jules": 0, "docs/solutions": 2}
_NO_JOURNALS = ("readme.md", "index.md", "template.md", "agents.md", "claude.md")


def find_journals(project: Project, private_names: list[str]) -> list[str]:
    """`private_names` are the kinds' files, which are read in the memory directory only."""
    found = _matching(project.memory_dir, private_names)
    for folder in project.older_memory_dirs():
        found += _matching(folder, _USUAL)
    places = [*IN_REPOSITORY, *WHOLE_FOLDERS]
    tops = _matching(project.tree, [place.partition("/")[0] for place in places])
    for place in places:
        top, _, below = place.partition("/")
        folders = [path for path in tops if os.path.basename(path).lower() == top]
        if below:
            folders = [path for folder in folders for path in _matching(folder, [below])]
        for folder in folders:
            if place in WHOLE_FOLDERS:
                found += _markdown_in(folder, WHOLE_FOLDERS[place])
            else:
                found += _matching(folder, IN_REPOSITORY[place])
    return found


def searched_folders(project: Project) -> list[str]:
    places = [*IN_REPOSITORY, *WHOLE_FOLDERS]
    in_repository = [os.path.join(project.tree, *place.split("/")) for place in places]
    return [project.memory_dir, *project.older_memory_dirs(), *in_repository]


def _markdown_in(folder: str, depth: int) -> list[str]:
    found = []
    for name in disk.names(folder):
        path = os.path.join(folder, name)
        if name.lower().endswith(".md"):
            found += [] if name.lower() in _NO_JOURNALS or name[0] in "._" else [path]
        elif depth and not os.path.islink(path):
            found += _markdown_in(path, depth - 1)
    return found


def _matching(folder: str, wanted: list[str] | tuple[str, ...]) -> list[str]:
    return [os.path.join(folder, name) for name in disk.names(folder) if name.lower() in wanted]
