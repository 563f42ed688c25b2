"""A proposed change to lines that are not ours. It is data, until the user accepts it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from promoter.text.document import digest
from promoter.workspace.files import ProjectFiles


class LineChange(NamedTuple):
    """Lines count from 1, and `last` is 0 for a single line.

    reword: `text` replaces the lines.
    remove: the block that holds the line goes, with its children.
    move: the blocks on these lines go into a new note called `title`; `text` describes it.
    link: the note `file` gets a line in the index, with `title` and `text`.
    lift: `text`, the rule of the note `file`, goes to the user's CLAUDE.md.
    """

    do: Literal["reword", "remove", "move", "link", "lift"]
    file: str
    line: int = 0
    last: int = 0
    text: str = ""
    title: str = ""

    def subject(self, files: ProjectFiles) -> str:
        """Its id, which lasts until its first line changes."""
        line = files.text(self.file).split("\n")[self.line - 1] if self.line else ""
        return subject_of(self.file, line)


def subject_of(file: str, line_text: str = "") -> str:
    """Names a line, or with no text a note. What the user declined for it is held under this."""
    return digest(file, line_text.strip().lstrip("\ufeff"), length=8)


def stretch_digest(files: ProjectFiles, change: LineChange) -> str:
    """Of all the lines that the change names."""
    lines = files.text(change.file).split("\n")[change.line - 1 : change.last or change.line]
    return digest(*(line.strip() for line in lines), length=8)
