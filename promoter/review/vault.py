"""Memory as Obsidian notes: one for each project, lesson and name, joined by wikilinks."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable

from promoter.lessons.lesson import GLOBAL
from promoter.text.document import digest
from promoter.text.inert import as_typed, inert
from promoter.workspace.open_work import standing_facts
from promoter.workspace.workspace import Workspace


def vault_of(workspaces: Iterable[Workspace]) -> dict[str, str]:
    """Each note's text, by its relative path."""
    notes: dict[str, list[str]] = defaultdict(list)
    taken: dict[str, tuple[str, str]] = {}

    def note(folder: str, key: str, title: str) -> str:
        stem = (
            " ".join(re.sub(r"[^\w .-]", " ", as_typed(title)).split())[:50].strip(". ")
            or "unnamed"
        )
        path = f"{folder}/{stem}"
        if taken.setdefault(path.lower(), (key, path))[0] != key:
            path = f"{path} {digest(ascii(key), length=6)}"
        path = taken.setdefault(path.lower(), (key, path))[1]
        notes[path] = notes[path] or [f"# {_text(title)}\n"]
        return path

    for workspace in workspaces:
        root = workspace.project.root
        project = note("Projects", root, os.path.basename(root))
        for lesson in (one for one in workspace.lessons if not one.retired):
            path = note("Lessons", lesson.id, lesson.title)
            evidence = (f"- {name}: {_text(text)}" for name, text in lesson.evidence.items())
            source = "Loads in every project." if lesson.target == GLOBAL else f"In [[{project}]]."
            notes[path][1:] = [_text(lesson.rule), "", *evidence, "", source]
            notes[project].append(f"- [[{path}]]")
        for fact in standing_facts(workspace):
            ends = [note("Names", name.lower(), name) for name in (fact["subject"], fact["object"])]
            line = f"- [[{ends[0]}]] {fact['relation']} [[{ends[1]}]], in [[{project}]]"
            for path in dict.fromkeys((*ends, project)):
                notes[path].append(line)
    return {f"{path}.md": "\n".join(lines) + "\n" for path, lines in notes.items()}


def _text(text: str) -> str:
    return re.sub(r"(?<!\\)\[", r"\\[", inert(" ".join(text.split())))
