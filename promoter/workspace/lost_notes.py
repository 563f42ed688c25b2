"""Lessons that history knows, though their notes are gone or no longer say what they are."""

from __future__ import annotations

import os
from contextlib import closing

from promoter.lessons.lesson import Lesson
from promoter.lessons.note import NewerFormat, read_note
from promoter.store.history import History
from promoter.workspace.parse_cache import note_paths
from promoter.workspace.workspace import Workspace


def lost_lessons(workspace: Workspace) -> list[Lesson]:
    """Each as history last saw it, latest first."""
    homes = (workspace.project.memory_dir, workspace.global_home)
    with closing(History(workspace.context)) as history:
        events = [event for _, event in history.events()]
    latest = {event.subject: event.after for event in events}
    taken = {lesson.path for lesson in workspace.lessons}
    return [
        lesson
        for lesson in reversed(latest.values())
        if lesson
        and lesson.home in homes
        and lesson.id not in workspace.lines.lessons
        and lesson.path not in taken
        and not _is_from_a_newer_version(workspace, lesson.path)
    ]


def damaged_lessons(workspace: Workspace) -> list[Lesson]:
    homes = (workspace.project.memory_dir, workspace.global_home)
    if sum(len(note_paths(home)) for home in homes) == len(workspace.lessons):
        return []
    return [lesson for lesson in lost_lessons(workspace) if os.path.exists(lesson.path)]


def _is_from_a_newer_version(workspace: Workspace, path: str) -> bool:
    try:
        read_note(workspace.files.text(path), path)
    except ValueError as error:
        return isinstance(error, NewerFormat)
    return False
