"""Builds lessons, and chooses their ids and note files."""

from __future__ import annotations

import os
import re

from promoter.editing.changeset import Changeset
from promoter.editing.home_paths import without_home_paths
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Lesson, Scope
from promoter.rules.coverage import note_link, note_path
from promoter.rules.groups import Member
from promoter.text.document import digest
from promoter.text.inert import inert, inert_title
from promoter.text.shorten import shortened

_EVIDENCE_LIMIT = 1500
_CITED_PATH = r"(?<![\w/.~-])(?:[\w.-]{1,60}/){0,12}[\w.-]{1,80}"


def new_lesson(
    changes: Changeset, members: list[Member], target: Scope, wording: tuple[str, str]
) -> Lesson:
    workspace, first = changes.workspace, members[0].entry
    lesson = Lesson(
        id=free_id(changes, first.handle),
        path=note_path(workspace.project.memory_dir, note_link(first, workspace.kinds[first.kind])),
        kind=first.kind,
        title="",
        rule="",
        target=target,
        project=workspace.project.root,
        project_id=workspace.project_id,
        promoted=workspace.context.clock.now(),
        evidence={},
        sources=tuple(member.as_source() for member in members),
    )
    return worded(changes, moved(changes, lesson, target), wording)


def free_id(changes: Changeset, seed: str) -> str:
    lesson_id = f"L-{digest(changes.workspace.project.root, seed, length=8)}"
    return free_id(changes, lesson_id) if lesson_id in changes.lessons else lesson_id


def worded(changes: Changeset, lesson: Lesson, wording: tuple[str, str]) -> Lesson:
    tree = changes.workspace.project.tree
    title, rule = wording_for(changes, lesson.target, wording)
    mentioned = re.findall(_CITED_PATH, f"{title} {rule}".replace(f"{tree}/", ""))
    paths = (path.rstrip(".") for path in mentioned if "/" in path or "." in path.rstrip("."))
    cites = [path for path in dict.fromkeys(paths) if os.path.exists(os.path.join(tree, path))]
    return lesson._replace(title=inert_title(title), rule=inert(rule), cites=tuple(cites))


def wording_for(changes: Changeset, target: Scope, wording: tuple[str, str]) -> tuple[str, str]:
    if target != TEAM:
        return wording
    title, rule = (without_home_paths(text, changes.workspace.project) for text in wording)
    return title, rule


def with_evidence(lesson: Lesson, evidence: dict[str, str]) -> Lesson:
    """A note keeps the start of each long value, and the end of an error, where its message is."""
    kept = {
        name: text[-_EVIDENCE_LIMIT:] if name == "error" else shortened(text, _EVIDENCE_LIMIT)
        for name, text in evidence.items()
    }
    return lesson._replace(evidence=kept)


def moved(changes: Changeset, lesson: Lesson, target: Scope) -> Lesson:
    """The note follows the lesson, and never takes another's file."""
    workspace = changes.workspace
    home = workspace.global_home if target == GLOBAL else workspace.project.memory_dir
    path = note_path(home, lesson.link)
    others = {other.path for other in changes.lessons.values() if other.id != lesson.id}
    is_its_own = lesson.id in changes.lessons and changes.lessons[lesson.id].path == path
    is_linked = target != GLOBAL and lesson.link in changes.lines.target(PROJECT).document.text
    if not is_its_own and (path in others or os.path.lexists(path) or is_linked):
        path = f"{path.removesuffix('.md')}_{lesson.id[2:]}.md"
    team_file = workspace.settings["team_file"] if target == TEAM else ""
    return lesson._replace(path=path, target=target, team_file=team_file)


def retargeted(changes: Changeset, lesson: Lesson, target: Scope) -> Lesson:
    return worded(changes, moved(changes, lesson, target), (lesson.title, lesson.rule))
