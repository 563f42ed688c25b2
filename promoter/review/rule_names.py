"""The name that `show` takes for a rule, so that a row of any result can lead to it."""

from __future__ import annotations

from functools import cached_property

from promoter.editing.guarding import lesson_for
from promoter.following.followed import name_of
from promoter.workspace import guards
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.watches import Watches, name_for
from promoter.workspace.workspace import Workspace


class RuleNames:
    """Each method gives None for what is neither a lesson nor a rule that loads."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def of_id(self, name: str | None) -> str | None:
        """The id of a line's guard or watch stands for that line."""
        return name if not name or name in self._lessons else self._carried.get(name)

    def of_entry(self, handle: str) -> str | None:
        return self._by_entry.get(handle)

    def at(self, file: str | None, line: int | None) -> str | None:
        return self._by_place.get((file, line)) if file and line else None

    @cached_property
    def _lessons(self) -> set[str]:
        return {lesson.id for lesson in self._workspace.lessons}

    @cached_property
    def _rules_without_a_lesson(self) -> list[Rule]:
        return [rule for rule in rules_in_force(self._workspace.lines) if not rule.lesson]

    @cached_property
    def _by_place(self) -> dict[tuple[str, int], str]:
        return {(rule.file, rule.line): name_of(rule) for rule in self._rules_without_a_lesson}

    @cached_property
    def _by_entry(self) -> dict[str, str]:
        return {
            one.handle: lesson.id for lesson in self._workspace.lessons for one in lesson.sources
        }

    @cached_property
    def _carried(self) -> dict[str, str]:
        workspace = self._workspace
        checked = {*map(name_for, guards.line_guards(workspace)), *Watches(workspace).by_name}
        lines = (
            [rule for rule in self._rules_without_a_lesson if name_for(rule) in checked]
            if checked
            else []
        )
        return {lesson_for(workspace, rule).id: name_of(rule) for rule in reversed(lines)}
