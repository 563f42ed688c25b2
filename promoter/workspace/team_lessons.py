"""Lessons that a teammate committed. They have no note here, so no verb changes or moves them."""

from __future__ import annotations

import os
from typing import NamedTuple

from promoter import disk
from promoter.hosts.claude_code.names import TEAM_FILE
from promoter.lessons.lesson import TEAM, Lesson
from promoter.lessons.target import Target
from promoter.text.inert import inert
from promoter.workspace.workspace import Workspace

_TEXT_LIMIT = 600


class TeamLesson(NamedTuple):
    """`id` is its place in the repository. `errors` are the messages recorded under its line."""

    id: str
    text: str
    file: str
    line: int
    is_loaded: bool
    errors: list[str]


def team_files(workspace: Workspace) -> list[str]:
    """The author's `team_file` is unknown here, so any loaded file of the repository may be it."""
    files, project = workspace.files, workspace.project
    loaded = (one.file for one in files.loaded.files if one.scope == "project")
    paths = (files.target_path(TEAM), files.target_path(TEAM, TEAM_FILE), *loaded)
    return [
        path
        for path in paths
        if disk.is_inside(path, project.tree)
        and path != project.claude_md
        and not files.leads_outside(path)
    ]


def team_targets(workspace: Workspace) -> list[Target]:
    """Each file that exists, once."""
    paths = {os.path.realpath(path): path for path in team_files(workspace)}.values()
    documents = ((path, workspace.files.document(path)) for path in paths)
    return [Target(TEAM, path, document) for path, document in documents if document]


def promoted_here(workspace: Workspace) -> dict[tuple[str, int], Lesson]:
    """The team lessons that have a note, by their file's real path and their row."""
    lines = workspace.lines
    return {
        (os.path.realpath(lines.target_of(lesson).path), placement.row): lesson
        for lesson in workspace.lessons
        if lesson.target == TEAM and (placement := lines.placement(lesson))
    }


def team_lessons(workspace: Workspace) -> list[TeamLesson]:
    """Without those that were promoted here, which their notes describe."""
    files, own, found = workspace.files, promoted_here(workspace), []
    for target in team_targets(workspace):
        path, real = target.path, os.path.realpath(target.path)
        name = os.path.relpath(path, workspace.project.tree).replace(os.sep, "/")
        found += [
            TeamLesson(
                f"{name}:{row + 1}",
                inert(target.lines[row][2:].strip()[:_TEXT_LIMIT]),
                path,
                row + 1,
                not files.obstacle(path),
                target.errors_of(row),
            )
            for row in target.lesson_rows()
            if (real, row) not in own
        ]
    return found
