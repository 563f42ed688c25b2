"""Whether the host is set up so that lessons load and hooks run."""

from __future__ import annotations

import os
from collections.abc import Iterator
from datetime import datetime, timezone

from promoter.hosts.claude_code.loaded_record import latest_record
from promoter.hosts.claude_code.names import MEMORY_ON_HINT, NOT_LOADED_HINT
from promoter.journal.entry import Notice
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Lesson
from promoter.review.finding import Command, Finding
from promoter.store import faults
from promoter.workspace.lost_notes import lost_lessons
from promoter.workspace.workspace import Workspace


def why_not_loaded(workspace: Workspace, lesson: Lesson) -> Iterator[Finding]:
    """For a lesson whose line is in its target, and before the cut."""
    path, placement = workspace.lines.target_of(lesson).path, workspace.lines.placement(lesson)
    if placement and (obstacle := workspace.files.obstacle(path)):
        message = f'"{lesson.title}" does not load: {obstacle.cause}'
        yield Finding("not_loaded", lesson.id, message, obstacle.fix, path, placement.row + 1)


def advice_on_setup(workspace: Workspace) -> list[Finding]:
    return [*_hooks_off(workspace), *_missed_by_last_conversation(workspace)]


def is_loaded(workspace: Workspace, lesson: Lesson) -> bool:
    placement, project = workspace.lines.placement(lesson), workspace.project
    return bool(
        placement
        and placement.is_loaded
        and (lesson.target != PROJECT or project.memory_is_on)
        and not workspace.files.obstacle(workspace.lines.target_of(lesson).path)
    )


def early_hooks(workspace: Workspace) -> list[Notice]:
    """No finding, since the packages are installed by now, or this would not run."""
    state = workspace.project.state_dir
    early = (hook for hook, fault in faults.latest(state).items() if fault == faults.NOT_SET_UP)
    return [Notice(state, 1, f"the {hook} hook: {faults.NOT_SET_UP}") for hook in early]


def of_setup(workspace: Workspace) -> Iterator[Finding]:
    project = workspace.project
    if not project.memory_is_on:
        message = "auto-memory is off, so MEMORY.md does not load"
        place = project.settings.memory_switch() or (None, None)
        yield Finding("memory_off", None, message, MEMORY_ON_HINT, *place)
    for path in project.shadowing_files():
        fix = f"rename it to {os.path.basename(path)}.off"
        yield Finding("shadowed", None, f"the older plugin's {path} shadows ours", fix, path)
    for hook, message in faults.latest(project.state_dir).items():
        if message != faults.NOT_SET_UP:
            fix = "mend the cause; this clears when the hook next runs without it"
            yield Finding("hook_fault", hook, f"the {hook} hook failed: {message}", fix)
    for scope in (PROJECT, GLOBAL):
        if fault := (target := workspace.lines.target(scope)).fault:
            yield Finding(
                "bad_target", None, f"{target.path}: {fault}", f"edit {target.path}", target.path
            )
    yield from _gone_lessons(workspace)


def _hooks_off(workspace: Workspace) -> Iterator[Finding]:
    settings = workspace.project.settings
    if switch := settings.hooks_switch():
        key, file = switch
        message = f"{key} stops our hooks, so failures that recur are not counted"
        who = "ask your administrator to " if file in settings.managed else ""
        fix = f"{who}remove {key} from {file}"
        yield Finding("hooks_off", None, message, fix, file, settings.line_of(key, file))


def _missed_by_last_conversation(workspace: Workspace) -> Iterator[Finding]:
    live = (lesson for lesson in workspace.lines.lessons.values() if not lesson.retired)
    expected = [lesson for lesson in live if is_loaded(workspace, lesson)]
    if not expected or not (record := latest_record(workspace.project)):
        return
    seen = "\n".join(record.contents.values())
    for lesson in expected:
        path, placement = workspace.lines.target_of(lesson).path, workspace.lines.placement(lesson)
        # A move or a rewording rewrites the note, and a change of branch the team file.
        written = [lesson.path, *([path] if lesson.target == TEAM else [])]
        is_older = max(lesson.promoted, *map(_modified, written)) < record.began
        if placement and not placement.is_edited and is_older and lesson.line not in seen:
            message = (
                f'"{lesson.title}" did not load in the latest conversation, {record.transcript}'
            )
            yield Finding(
                "not_loaded", lesson.id, message, NOT_LOADED_HINT, path, placement.row + 1
            )


def _modified(path: str) -> str:
    moment = datetime.fromtimestamp(os.path.getmtime(path), timezone.utc)
    return moment.isoformat(timespec="milliseconds")


def _gone_lessons(workspace: Workspace) -> Iterator[Finding]:
    """As after `claude purge`. Only history tells our mark from a teammate's or another tool's."""
    marked = {m.entry.handle: m.entry for m in workspace.members if m.entry.status == "promoted"}
    for source in (source for lesson in workspace.lessons for source in lesson.sources):
        marked.pop(source.handle, None)
    index = workspace.lines.target(PROJECT).document.text
    for lesson in lost_lessons(workspace) if marked else ():
        entries = [marked.pop(one.handle) for one in lesson.sources if one.handle in marked]
        is_reported_elsewhere = os.path.exists(lesson.path) or f"({lesson.link})" in index
        if entries and not lesson.retired and not is_reported_elsewhere:
            entry = entries[0]
            message = f'{entry.name} is marked promoted, but its lesson "{lesson.title}" is gone'
            fix = Command("apply", entry.handle)
            yield Finding("lesson_gone", lesson.id, message, fix, entry.file, entry.line)
