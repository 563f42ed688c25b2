"""When a rule was written: a lesson's promotion, or the commit of a tracked line."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from promoter import clock, disk, git
from promoter.lessons.lesson import Lesson
from promoter.store import cache
from promoter.workspace.guards import has_same_rule
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.workspace import Workspace

_NOT_COMMITTED = "0" * 40


def written_at(workspace: Workspace, rule: Rule) -> str:
    """A UTC moment, or nothing if it cannot be told."""
    return each_written_at(workspace, [rule])[0]


def each_written_at(workspace: Workspace, rules: Sequence[Rule]) -> list[str]:
    files = {rule.file for rule in rules if rule.file}
    dates = {file: _dates_in(workspace, os.path.realpath(file)) for file in files}
    return [
        rule.lesson.promoted if rule.lesson else dates.get(rule.file, {}).get(rule.line, "")
        for rule in rules
    ]


def written_for(workspace: Workspace, lesson: Lesson) -> str:
    """The lesson may only carry the guard of a line."""
    if not lesson.their_file:
        return lesson.promoted
    lines = (rule for rule in rules_in_force(workspace.lines) if has_same_rule(lesson, rule))
    return next((written_at(workspace, rule) for rule in lines), "")


def _dates_in(workspace: Workspace, path: str) -> dict[int, str]:
    context, tree = workspace.context, git.work_tree(os.path.dirname(path))
    if not os.path.exists(os.path.join(tree, ".git")):
        return {}
    name, stamp = f"blame {path}", (disk.stamp(path), git.history_stamp(tree))
    dates: dict[int, str] | None = cache.load(context, name, stamp)
    if dates is None:
        dates = _dates_from_blame(workspace, tree, path)
        if not context.is_dry_run:
            cache.save(context, name, stamp, dates)
    return dates


def _dates_from_blame(workspace: Workspace, tree: str, path: str) -> dict[int, str]:
    """Moving or indenting a line keeps its date. A shallow clone's first commit gives none."""
    arguments = ("blame", "-w", "-M", "--no-textconv", "--line-porcelain", "--", path)
    blame = git.read_history(tree, workspace.context.variables, *arguments)
    unknown = set(git.shallow_commits(git.main_tree(tree)))
    lines = re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ (\d+).*\n.*\n.*\nauthor-time (\d+)", blame)
    return {
        int(number): clock.moment_at(int(seconds))
        for commit, number, seconds in lines
        if commit not in unknown and not commit.startswith(_NOT_COMMITTED)
    }
