"""When a rule was written: a lesson's promotion, or the commit of a tracked line."""

from __future__ import annotations

import os
import re
import time

from promoter import disk, git
from promoter.lessons.lesson import Lesson
from promoter.store import cache
from promoter.workspace.guards import carries
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.workspace import Workspace

_NOT_COMMITTED = "0" * 40


def written_at(workspace: Workspace, rule: Rule) -> str:
    """A UTC moment, or nothing if it cannot be told."""
    if rule.lesson:
        return rule.lesson.promoted
    path = os.path.realpath(rule.file)
    tree = git.work_tree(os.path.dirname(path))
    if not os.path.exists(os.path.join(tree, ".git")):
        return ""
    stamp = (disk.stamp(path), git.history_stamp(tree))
    dates: dict[int, str] = cache.remembered(
        workspace.context, f"blame {path}", stamp, lambda: _blamed(workspace, tree, path)
    )
    return dates.get(rule.line, "")


def written_for(workspace: Workspace, lesson: Lesson) -> str:
    """The lesson may only carry the guard of a line."""
    if not lesson.their_file:
        return lesson.promoted
    lines = (rule for rule in rules_in_force(workspace.lines) if carries(lesson, rule))
    return next((written_at(workspace, rule) for rule in lines), "")


def _blamed(workspace: Workspace, tree: str, path: str) -> dict[int, str]:
    """Moving or indenting a line keeps its date. A shallow clone's first commit gives none."""
    arguments = ("blame", "-w", "-M", "--no-textconv", "--line-porcelain", "--", path)
    blame = git.read_history(tree, workspace.context.variables, *arguments)
    unknown = set(git.shallow_commits(git.main_tree(tree)))
    lines = re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ (\d+).*\n.*\n.*\nauthor-time (\d+)", blame)
    return {
        int(number): time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(int(seconds)))
        for commit, number, seconds in lines
        if commit not in unknown and not commit.startswith(_NOT_COMMITTED)
    }
