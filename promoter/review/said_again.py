"""Rules that the user had to say again although they load: the sign of one that is not working."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing

from promoter.editing.line_change import subject_of
from promoter.review.finding import Command, Finding
from promoter.store.history import History
from promoter.text.inert import inert
from promoter.workspace.workspace import Workspace


def times_said_again(workspace: Workspace) -> dict[str, list[str]]:
    """By lesson id or a line's subject: when it was last said, in each conversation."""
    with closing(History(workspace.context)) as history:
        readings = sorted(history.said_again(), key=lambda reading: reading.at)
    latest: dict[str, dict[str, str]] = {}
    for reading in readings:
        latest.setdefault(reading.repeats, {})[reading.conversation] = reading.at
    return {subject: list(times.values()) for subject, times in latest.items()}


def in_conversations(count: int) -> str:
    return f"said again in {count} conversation{'s' * (count != 1)}"


def advice_on_repeats(workspace: Workspace) -> Iterator[Finding]:
    """It ends when the rule is reworded."""
    times = times_said_again(workspace)
    for lesson in workspace.lessons if times else ():
        count = sum(at >= lesson.reworded for at in times.get(lesson.id, ()))
        if count and (placement := workspace.lines.placement(lesson)):
            message = f'"{lesson.text}" was {in_conversations(count)}, though it loads'
            fix = Command("edit", lesson.id, "--rule", "NEW WORDING")
            path = workspace.lines.target_of(lesson).path
            yield Finding("said_again", lesson.id, message, fix, path, placement.row + 1)
    for loaded in workspace.loaded.files if times else ():
        for number, line in enumerate(workspace.files.text(loaded.file).split("\n"), 1):
            if count := len(times.get(subject_of(loaded.file, line), ())):
                text = inert(line.lstrip("-*+ \t")[:200])
                message = f'"{text}" was {in_conversations(count)}, though it loads'
                yield Finding("said_again", None, message, "/tidy-memory", loaded.file, number)
