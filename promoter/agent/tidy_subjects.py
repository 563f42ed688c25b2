"""All that /tidy-memory may propose a change to: lines, lessons and Claude's notes, by id."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from promoter.agent.guard_offers import broken_rules
from promoter.editing.line_change import subject_of
from promoter.hosts.claude_code.loaded_text import FileScope
from promoter.hosts.claude_code.names import FEEDBACK
from promoter.lessons.lesson import PROJECT, SCOPES, Lesson
from promoter.lessons.note import OtherNote
from promoter.review import audit
from promoter.review.outcomes import outcomes
from promoter.text.document import digest
from promoter.text.inert import printable
from promoter.text.secrets import masked
from promoter.workspace.short_paths import short_path
from promoter.workspace.their_notes import their_notes
from promoter.workspace.workspace import Workspace

if TYPE_CHECKING:
    from promoter.text.block_extents import Extents

MOST_NOTES = 60


class Line(NamedTuple):
    """`text` is masked. `lesson` is the id of the lesson whose line it is, if it is ours."""

    file: str
    number: int
    text: str
    scope: FileScope
    subject: str
    lesson: str = ""


class Subjects:
    """A line's id is its file's letter and its number, such as B12. A note's is like note3."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        live = (one for one in workspace.lines.lessons.values() if not one.retired)
        in_order = sorted(live, key=lambda lesson: (lesson.target != PROJECT, lesson.link))
        self.lessons: dict[str, Lesson] = {lesson.id: lesson for lesson in in_order}
        self.lines = self._lines()
        self._extents: dict[str, Extents] = {}
        findings = audit.findings(workspace, in_order, outcomes(workspace, in_order))
        self.noticed = [*findings, *audit.advice(workspace)]
        repairs = (one.repair for one in self.noticed if one.repair)
        self.lost = {repair.file for repair in repairs if repair.do == "link"}
        self.notes = self._notes()
        self._ids = ids = {(line.file, line.number): name for name, line in self.lines.items()}
        broken = (
            broken_rules(workspace, []).values() if workspace.settings["hooks"]["guards"] else ()
        )
        self.broken = {ids.get((b.rule.file, b.rule.line), b.name): b for b in broken}

    @property
    def state(self) -> str:
        """Changes whenever an id may come to mean something else."""
        workspace = self.workspace
        targets = (workspace.lines.target(scope).document.text for scope in SCOPES)
        shown = repr((self.lessons, self.lines, self.notes))
        return digest("tidy", workspace.project.root, shown, *targets, length=10)

    def subject(self, name: str) -> str:
        if name in self.lines:
            return self.lines[name].subject
        if name in self.notes:
            return subject_of(self.notes[name].path)
        return subject_of(name, self.lessons[name].line)

    def extents(self, file: str) -> Extents:
        from promoter.text.block_extents import Extents

        if file not in self._extents:
            self._extents[file] = Extents(self.workspace.files.text(file))
        return self._extents[file]

    def wrapped_with(self, name: str) -> list[str]:
        """The line, and those that its words are wrapped over."""
        line = self.lines[name]
        return self._named(line.file, self.extents(line.file).words(line.number - 1))

    def removed_with(self, name: str) -> list[str]:
        """The lines that go if this one does."""
        line = self.lines[name]
        return self._named(line.file, self.extents(line.file).whole(line.number - 1))

    def _named(self, file: str, rows: range) -> list[str]:
        return [self._ids[file, row + 1] for row in rows if (file, row + 1) in self._ids]

    def is_declined(self, name: str) -> bool:
        return self.subject(name) in self.workspace.holds

    def label(self, path: str) -> str:
        return short_path(self.workspace.project, path)

    def _lines(self) -> dict[str, Line]:
        workspace = self.workspace
        ours = {
            (target.path, placement.row + 1): name
            for target in map(workspace.lines.target, SCOPES)
            for name, placement in workspace.lines.placements(target).items()
            if placement.is_ours
        }
        index = workspace.lines.target(PROJECT)
        found = {}
        for position, loaded in enumerate(workspace.loaded.files):
            # What lies past the cut is shown too, since making room is how it comes to load.
            is_index = loaded.file == index.path
            numbers = [row + 1 for row in index.layout.shown] if is_index else loaded.lines
            text = workspace.files.text(loaded.file)
            raw, shown = text.split("\n"), masked(text).split("\n")
            for number in numbers:
                if number <= len(raw) and re.search(r"\w", raw[number - 1]):
                    found[f"{_letters(position)}{number}"] = Line(
                        loaded.file,
                        number,
                        printable(shown[number - 1]).rstrip(),
                        loaded.scope,
                        subject_of(loaded.file, raw[number - 1]),
                        ours.get((loaded.file, number), ""),
                    )
        return found

    def _notes(self) -> dict[str, OtherNote]:
        holds = self.workspace.holds
        notes = [
            note
            for note in their_notes(self.workspace)
            if (note.type == FEEDBACK or note.path in self.lost)
            and subject_of(note.path) not in holds
        ]
        notes.sort(key=lambda note: (note.type != FEEDBACK, note.path not in self.lost, note.path))
        return {f"note{n}": note for n, note in enumerate(notes[:MOST_NOTES], 1)}


def _letters(position: int) -> str:
    rest, last = divmod(position, 26)
    return (_letters(rest - 1) if rest else "") + chr(ord("A") + last)
