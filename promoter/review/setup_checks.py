"""Whether the host is set up so that lessons load and hooks run."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from promoter.hosts.claude_code import instructions
from promoter.hosts.claude_code.names import MEMORY_ON_HINT
from promoter.journal.entry import Notice
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Lesson
from promoter.review.finding import Finding
from promoter.store import faults
from promoter.workspace.workspace import Workspace


def why_not_loaded(workspace: Workspace, lesson: Lesson) -> Iterator[Finding]:
    """For a lesson whose line is in its target, and before the cut."""
    if lesson.target == TEAM and _agents_md_is_ignored(workspace):
        message = "Claude Code ignores AGENTS.md in a project that has a CLAUDE.md"
        yield Finding("not_loaded", lesson.id, message, "add the line @AGENTS.md to CLAUDE.md")


def advice_on_setup(workspace: Workspace) -> list[Finding]:
    return []


def is_loaded(workspace: Workspace, lesson: Lesson) -> bool:
    placement, project = workspace.lines.placement(lesson), workspace.project
    if lesson.target == TEAM and _agents_md_is_ignored(workspace):
        return False
    return bool(
        placement and placement.is_loaded and (lesson.target != PROJECT or project.memory_is_on)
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
        yield Finding("memory_off", None, message, MEMORY_ON_HINT)
    for path in project.shadowing_files():
        fix = f"mv {shlex.quote(path)} {shlex.quote(path + '.off')}"
        yield Finding("shadowed", None, f"the older plugin's {path} shadows ours", fix)
    for hook, message in faults.latest(project.state_dir).items():
        if message != faults.NOT_SET_UP:
            fix = "mend the cause; this clears when the hook next runs without it"
            yield Finding("hook_fault", hook, f"the {hook} hook failed: {message}", fix)
    for scope in (PROJECT, GLOBAL):
        if fault := (target := workspace.lines.target(scope)).fault:
            yield Finding("bad_target", None, f"{target.path}: {fault}", f"edit {target.path}")


def _agents_md_is_ignored(workspace: Workspace) -> bool:
    return instructions.is_ignored_agents_md(workspace.project, workspace.files.target_path(TEAM))
