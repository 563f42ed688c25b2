"""Lessons beside the targets that hold their lines. A value: a change gives a new one."""

from __future__ import annotations

from collections.abc import Mapping

from promoter.lessons.lesson import GLOBAL, PROJECT, Lesson, Scope
from promoter.lessons.target import Placement, Target
from promoter.text.document import Document
from promoter.workspace.files import ProjectFiles


class LessonLines:
    def __init__(
        self,
        files: ProjectFiles,
        lessons: Mapping[str, Lesson],
        targets: Mapping[str, Target] | None = None,
        placements: Mapping[str, dict[str, Placement]] | None = None,
    ) -> None:
        """`targets` and `placements`, by path, are those that are known already."""
        self.files, self.lessons = files, lessons
        self.targets, self._placements = dict(targets or {}), dict(placements or {})

    def target(self, scope: Scope, place: str = "") -> Target:
        path = self.files.target_path(scope, place)
        if path not in self.targets:
            self.targets[path] = Target(scope, path, self.files.document(path) or Document(""))
        return self.targets[path]

    def target_of(self, lesson: Lesson) -> Target:
        return self.target(lesson.target, lesson.place)

    def placements(self, target: Target) -> dict[str, Placement]:
        """Where the line of each live lesson is, by id."""
        if target.path not in self._placements:
            self._placements[target.path] = target.locate(
                lesson
                for lesson in self.lessons.values()
                if not (lesson.retired or lesson.their_file) and self.target_of(lesson) is target
            )
        return self._placements[target.path]

    def placement(self, lesson: Lesson) -> Placement | None:
        return self.placements(self.target_of(lesson)).get(lesson.id)

    def stray_line(self, lesson: Lesson) -> Placement | None:
        """The line in MEMORY.md of a retired or team lesson.

        When that file is missing, the host rebuilds it from every note.
        """
        if lesson.target == GLOBAL or (lesson.target == PROJECT and not lesson.retired):
            return None
        memory = self.target(PROJECT, lesson.home)
        if f"({lesson.link})" not in memory.document.text:
            return None
        others = (self.lessons[name] for name in self.placements(memory) if name != lesson.id)
        return memory.locate([lesson._replace(target=PROJECT), *others]).get(lesson.id)

    def with_lessons(self, lessons: Mapping[str, Lesson]) -> LessonLines:
        return LessonLines(self.files, lessons, self.targets)

    def with_target(
        self, target: Target, placements: dict[str, Placement] | None = None
    ) -> LessonLines:
        known = None if placements is None else {target.path: placements}
        return LessonLines(self.files, self.lessons, {**self.targets, target.path: target}, known)
