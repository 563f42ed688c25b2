"""A project's files as they were when first looked at, and the paths of its targets."""

from __future__ import annotations

import os
from collections.abc import Mapping
from functools import cached_property

from promoter import disk
from promoter.hosts.claude_code.loaded_text import LoadedText, Obstacle, loaded_text, obstacle_to
from promoter.hosts.claude_code.names import MEMORY_FILE
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import GLOBAL, PROJECT, Scope
from promoter.text.document import Document, decode


class ProjectFiles:
    def __init__(self, project: Project, team_file: str) -> None:
        self.project, self._team_file = project, team_file
        self.pending: list[str] = []
        self._data: dict[str, bytes | None] = {}
        self._documents: dict[str, Document | None] = {}
        self._obstacles: dict[str, Obstacle | None] = {}

    def with_pending(self, contents: Mapping[str, bytes | None]) -> ProjectFiles:
        """As if these files had been written, so that one plan can build on another."""
        later = ProjectFiles(self.project, self._team_file)
        later.pending, later._data = [*self.pending, *contents], {**self._data, **contents}
        return later

    def data(self, path: str) -> bytes | None:
        if path not in self._data:
            self._data[path] = disk.read(path)
        return self._data[path]

    def document(self, path: str) -> Document | None:
        if path not in self._documents:
            data = self.data(path)
            self._documents[path] = None if data is None else decode(data)
        return self._documents[path]

    def text(self, path: str) -> str:
        document = self.document(path)
        return document.text if document else ""

    @cached_property
    def loaded(self) -> LoadedText:
        return loaded_text(self.project, self.text)

    def obstacle(self, path: str) -> Obstacle | None:
        """What keeps a line in this target from loading."""
        if path not in self._obstacles:
            self._obstacles[path] = obstacle_to(path, self.project, self.text)
        return self._obstacles[path]

    def target_path(self, scope: Scope, place: str = "") -> str:
        if scope == PROJECT:
            return os.path.join(place or self.project.memory_dir, MEMORY_FILE)
        if scope == GLOBAL:
            return self.project.claude_md
        return os.path.normpath(os.path.join(self.project.tree, place or self._team_file))

    def leads_outside(self, path: str) -> bool:
        """A cloned repository must not reach the user's other files through a symlink."""
        tree, config = self.project.tree, self.project.config
        if not disk.is_inside(path, tree) or disk.is_inside(os.path.realpath(path), tree):
            return False
        is_the_users = disk.is_inside(path, config) or disk.is_inside(
            os.path.realpath(os.path.dirname(path)), os.path.realpath(config)
        )
        return not is_the_users
