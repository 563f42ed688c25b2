"""The name by which a page's address knows each row of `status --all`."""

from __future__ import annotations

import os
from typing import NamedTuple

from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal
from promoter.store import token_scope
from promoter.text.document import digest
from promoter.workspace.projects import known_projects

_BY_MEMORY = "m-"


class Place(NamedTuple):
    """`name` is the row's `project`. `folder` is empty where the project cannot be opened."""

    key: str
    name: str
    memory_dir: str
    folder: str

    @property
    def url(self) -> str:
        return f"/p/{self.key}"

    @property
    def title(self) -> str:
        return os.path.basename(self.name) or self.name


def places(context: Context, first: str) -> list[Place]:
    """In the order of `status --all`. `first` is the id of the server's own project, if any.

    Clones share an id, which leads to the first of them. The others go by their memory folder.
    """
    folders = token_scope.projects(context)
    ids = {folder: project_id for project_id, folder in folders.items()}
    found = []
    for known in known_projects(Project(context, folders.get(first, ""))):
        folder = known.root if known.opened(context) else ""
        key = ids.get(folder) or _by_memory(known.memory_dir)
        found.append(Place(key, known.name, known.memory_dir, folder))
    return found


def place_of(context: Context, first: str, key: str) -> Place:
    """For the owner only: a token names a project by its id."""
    if not key.startswith(_BY_MEMORY):
        folder = token_scope.folder_for(context, key, None, "")
        return Place(key, folder, Project(context, folder).memory_dir, folder)
    for place in places(context, first):
        if _by_memory(place.memory_dir) == key:
            return place._replace(key=key)
    raise Refusal("There is no such project", "The first page lists them.", "not_found")


def folder_of(context: Context, first: str, key: str) -> str:
    """For the owner only."""
    place = place_of(context, first, key)
    if not place.folder:
        hint = "Its page says why, and what brings its memory back."
        raise Refusal(f"{place.name} cannot be opened", hint, "not_found")
    return place.folder


def _by_memory(memory_dir: str) -> str:
    return _BY_MEMORY + digest(memory_dir, length=12)
