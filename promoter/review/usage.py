"""How full the targets are, what their lessons cost, and whether a tidy is due."""

from __future__ import annotations

from contextlib import closing
from typing import TypedDict

from promoter import clock
from promoter.hosts.claude_code import limits
from promoter.lessons.lesson import GLOBAL, PROJECT
from promoter.review.memory_index import characters_in
from promoter.store.history import History
from promoter.workspace.workspace import Workspace

TIDY_WHEN_FULL = 0.7
TIDY_AFTER_DAYS = 30


class Usage(TypedDict):
    used: int
    limit: int


def budgets(workspace: Workspace) -> dict[str, Usage]:
    settings, lines = workspace.settings, workspace.lines
    memory = lines.target(PROJECT)
    return {
        "memory_lessons": Usage(
            used=len(lines.placements(memory)), limit=settings["memory_lessons"]
        ),
        "memory_lines": Usage(used=len(memory.layout.shown), limit=limits.MEMORY_LINES),
        "global_characters": Usage(
            used=lines.target(GLOBAL).block_size, limit=settings["global_characters"]
        ),
    }


def index_size(workspace: Workspace) -> dict[str, int]:
    """The index's characters, and after how many the host cuts it."""
    index = workspace.lines.target(PROJECT)
    loaded = sum(len(index.lines[row]) + 1 for row in index.loaded)
    cut_at = loaded if index.lines_cut else limits.MEMORY_UNITS
    return {"characters": characters_in(index), "cut_at": cut_at, "lines_cut": index.lines_cut}


def tokens_in(text: str) -> int:
    """An estimate: four ASCII characters to a token, and one for any other character."""
    plain = len(text.encode("ascii", "ignore"))
    return plain // 4 + len(text) - plain


def reason_to_tidy(workspace: Workspace) -> str:
    live = workspace.live_lessons
    for name, usage in budgets(workspace).items():
        if usage["used"] >= TIDY_WHEN_FULL * usage["limit"] > 0:
            return f"{usage['used']} of {usage['limit']} {name.replace('_', ' ')} are used"
    characters = characters_in(workspace.lines.target(PROJECT))
    if characters >= TIDY_WHEN_FULL * limits.MEMORY_UNITS:
        return f"{characters:,} of {limits.MEMORY_UNITS:,} memory characters are used"
    with closing(History(workspace.context)) as history:
        runs = history.runs_in_force(workspace.project.root)
    tidied = [run.day for run in runs if run.is_tidy]
    starts = [*sorted(one.promoted for one in live)[:1], *tidied]
    days = clock.days_between(max(starts), workspace.today) if starts else 0
    return f"{days} days have passed without a tidy" if days >= TIDY_AFTER_DAYS else ""
