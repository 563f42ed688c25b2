"""The lessons that have a guard, and which of those guards run."""

from __future__ import annotations

import os
import re
from functools import lru_cache

from promoter.lessons.guard import digest_of
from promoter.lessons.lesson import Lesson
from promoter.store import accepted_guards
from promoter.store.accepted_guards import Accepted
from promoter.workspace.parse_cache import load_notes, markdown_in
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.workspace import Workspace

FOLDER = "guards"


def line_guards(workspace: Workspace) -> list[Lesson]:
    """The notes that carry a guard for a line that is not ours."""
    homes = (workspace.project.memory_dir, workspace.global_home)
    folders = (markdown_in(os.path.join(home, FOLDER)) for home in homes)
    return [one for paths in folders for one in load_notes(workspace.context, paths).lessons]


def guarded(workspace: Workspace) -> list[Lesson]:
    """A guard goes when its lesson is retired, or its line is no longer there."""
    lessons = [one for one in (*workspace.lessons, *line_guards(workspace)) if one.guard]
    has_theirs = any(lesson.their_file for lesson in lessons)
    said = {statement_key(r.text) for r in rules_in_force(workspace.lines)} if has_theirs else set()
    return [
        one
        for one in lessons
        if not one.retired and (not one.their_file or statement_key(one.rule) in said)
    ]


def has_same_rule(note: Lesson, rule: Rule) -> bool:
    return statement_key(note.rule) == statement_key(rule.text)


@lru_cache(maxsize=4096)
def statement_key(text: str) -> str:
    """The same after a change of case or punctuation. A long line is known by its start."""
    return " ".join(re.findall(r"[^\W_]+", _unescaped(text).casefold()))[:300] or text


def _unescaped(text: str) -> str:
    if "&" not in text:
        return text
    import html

    return html.unescape(text)


def accepted(workspace: Workspace) -> dict[str, Accepted]:
    path = accepted_guards.path_in(workspace.project.state_dir)
    return accepted_guards.parsed(workspace.files.text(path))


def running(workspace: Workspace) -> list[Lesson]:
    """Those whose guard is the very one that the user accepted."""
    digests = {name: one.digest for name, one in accepted(workspace).items()}
    lessons = guarded(workspace) if digests else []
    return [one for one in lessons if one.guard and digests.get(one.id) == digest_of(one.guard)]
