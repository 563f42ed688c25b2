"""Whether a target can take a change: the user's budgets, and what the host will load."""

from __future__ import annotations

import os

from promoter.hosts.claude_code import limits
from promoter.hosts.claude_code.names import MEMORY_FILE, MEMORY_ON_HINT, USER_FILE
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Scope
from promoter.lessons.target import Target
from promoter.refusal import Refusal
from promoter.workspace.workspace import Workspace

_TIDY = "Make room with /tidy-memory or `promote-memory retire ID`."


class OverBudget(Refusal):
    """Promotion turns this into a verdict; other verbs let it end the run."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message, hint, "over_budget")


class UnusableTarget(OverBudget):
    """The target takes no line at all, and making room would not help."""


class UnloadedTarget(UnusableTarget):
    """The host would not load the file."""


def label(scope: Scope, workspace: Workspace) -> str:
    if scope == TEAM:
        return str(workspace.settings["team_file"])
    return USER_FILE if scope == GLOBAL else MEMORY_FILE


def check_usable(target: Target, workspace: Workspace) -> None:
    name = os.path.basename(target.path)
    if target.fault:
        raise UnusableTarget(
            f"Cannot add a lesson to {name}: {target.fault}", f"Edit {target.path}."
        )
    if target.scope == TEAM and workspace.files.leads_outside(target.path):
        raise UnusableTarget(f"{name} links outside the repository", "Choose another `team_file`.")
    if target.path == workspace.project.memory_md and not workspace.project.memory_is_on:
        raise UnusableTarget(
            "auto-memory is switched off, so MEMORY.md would not load",
            f"To switch it on, {MEMORY_ON_HINT}.",
        )
    is_elsewhere = target.scope == PROJECT and target.path != workspace.project.memory_md
    if not is_elsewhere and (obstacle := workspace.files.obstacle(target.path)):
        message = f"{target.path} would not load: {obstacle.cause}"
        raise UnloadedTarget(message, f"To have it load, {obstacle.fix}.")


def check_count(lessons: int, workspace: Workspace) -> None:
    most = workspace.settings["memory_lessons"]
    if lessons >= most:
        raise OverBudget(
            f"MEMORY.md has reached its limit of {most} lessons (`memory_lessons`)", _TIDY
        )


def check_size(before: Target, after: Target, workspace: Workspace) -> None:
    name, most = os.path.basename(after.path), workspace.settings["global_characters"]
    if after.scope == PROJECT:
        if after.lines_cut > before.lines_cut:
            cut = f"{limits.MEMORY_LINES} lines or {limits.MEMORY_UNITS:,} characters"
            raise OverBudget(f"no room: Claude Code cuts MEMORY.md at {cut}", _TIDY)
    elif after.block_size > max(most, before.block_size):
        raise OverBudget(
            f"the lessons in {name} have reached their limit of {most:,} characters", _TIDY
        )
    elif len(after.document.text) > limits.INSTRUCTION_CHARACTERS:
        raise OverBudget(f"no room: {name} is too large to be sure that it loads", "Shorten it.")
