"""How a file is named to the user: `./CLAUDE.md`, `~/.claude/CLAUDE.md`, `MEMORY.md`."""

from __future__ import annotations

import os

from promoter import disk
from promoter.hosts.claude_code.project import Project


def short_path(project: Project, path: str) -> str:
    """The same on every machine. Only a file of the memory directory has no prefix."""
    for folder, start in (
        (project.memory_dir, ""),
        (project.tree, "./"),
        (project.context.home, "~/"),
    ):
        if disk.is_inside(path, folder):
            return start + os.path.relpath(path, folder).replace(os.sep, "/")
    return path
