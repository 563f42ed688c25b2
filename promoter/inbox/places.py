"""How an item names a file, and a line or a lesson in it."""

from __future__ import annotations

from promoter.editing.anchors import Anchor
from promoter.inbox.item import Side
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Scope
from promoter.text.inert import as_typed, printable
from promoter.text.secrets import masked
from promoter.workspace.short_paths import short_path
from promoter.workspace.workspace import Workspace

REACH = {PROJECT: "this project", GLOBAL: "every project", TEAM: "the team"}


def target_name(workspace: Workspace, scope: Scope) -> str:
    return f"{short_path(workspace.project, workspace.files.target_path(scope))} ({REACH[scope]})"


def side_of(workspace: Workspace, anchor: Anchor) -> Side:
    if anchor.lesson:
        lesson = workspace.lines.lessons[anchor.lesson]
        return Side(as_typed(lesson.text), target_name(workspace, lesson.target))
    line = masked(workspace.files.text(anchor.file)).split("\n")[anchor.line - 1]
    place = f"{short_path(workspace.project, anchor.file)}:{anchor.line}"
    return Side(printable(line).strip().removeprefix("- ").removeprefix("* "), place)
