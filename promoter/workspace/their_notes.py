"""The notes that Claude, or the user, keeps in the memory directory."""

from __future__ import annotations

import os

from promoter.lessons.note import OtherNote
from promoter.workspace.parse_cache import load_notes
from promoter.workspace.workspace import Workspace


def their_notes(workspace: Workspace) -> list[OtherNote]:
    """In any subfolder. Not the index, our journals, or our lessons' notes, live or retired."""
    project = workspace.project
    ours = {project.memory_md}
    ours.update(path for path in workspace.journals if workspace.members_of(path))
    ours.update(os.path.join(project.memory_dir, name) for name in ("errors.md", "learnings.md"))
    paths = [path for path in markdown_under(project.memory_dir) if path not in ours]
    return load_notes(workspace.context, paths, "their notes").others


def markdown_under(folder: str) -> list[str]:
    paths = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths += [f"{parent}{os.sep}{name}" for name in sorted(names) if name.endswith(".md")]
    return paths
