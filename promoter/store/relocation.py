"""Shows what a run did before a move as if it had been done in the project's present folders."""

from __future__ import annotations

from typing import NamedTuple

from promoter import disk
from promoter.lessons.lesson import Lesson
from promoter.store.plan import Event


class Relocation(NamedTuple):
    """The folders that a run was made in, and what they are today."""

    old_root: str
    old_memory_dir: str
    root: str
    memory_dir: str

    def path(self, path: str) -> str:
        for old, new in ((self.old_memory_dir, self.memory_dir), (self.old_root, self.root)):
            if disk.is_inside(path, old):
                return new + path[len(old) :]
        return path

    def event(self, event: Event) -> Event:
        return event._replace(
            before=self._lesson(event.before),
            after=self._lesson(event.after),
            marks=tuple(mark._replace(file=self.path(mark.file)) for mark in event.marks),
        )

    def _lesson(self, lesson: Lesson | None) -> Lesson | None:
        return lesson._replace(path=self.path(lesson.path)) if lesson else None
