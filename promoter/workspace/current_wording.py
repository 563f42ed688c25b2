"""What a lesson says today, which differs from its note once its line is edited by hand."""

from __future__ import annotations

import re

from promoter.lessons.lesson import Lesson
from promoter.text.inert import inert
from promoter.workspace.workspace import Workspace


def with_current_wording(workspace: Workspace, lesson: Lesson) -> Lesson:
    placement = workspace.lines.placement(lesson)
    if not (placement and placement.is_edited):
        return lesson
    line = workspace.lines.target_of(lesson).lines[placement.row].strip().lstrip("-*+ ")
    link = rf"\[(.{{0,500}}?)\]\(<?(?:\./)?{re.escape(lesson.link)}>?\)"
    if ours := re.fullmatch(rf"{link}[\s—–:-]+(\S.*)", line):
        # A title that was left as it was may still hold the words that the edit took out.
        title = inert(ours[1])
        is_echo = title == lesson.title and lesson.text == lesson.rule
        return lesson._replace(title=inert(ours[2]) if is_echo else title, rule=inert(ours[2]))
    words = inert(re.sub(link, r"\1", line))
    return lesson._replace(title=words, rule=words)
