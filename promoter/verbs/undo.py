"""Takes back this project's last run, or one lesson. Run it again to go further back.

Files that nobody touched since get their earlier bytes. From the others only our unedited lines
are removed, and the rest is reported. Undone entries are held back until you name or change them.
An entry that `add` filed is taken back only when you name it."""

from __future__ import annotations

from typing import Annotated, NamedTuple

from promoter.context import Context
from promoter.editing.reversal import reversal
from promoter.hosts.claude_code.project import Project
from promoter.store.writer import carry_out
from promoter.verbs.shared.changes import Changes, changes_as_text, changes_of
from promoter.verbs.shared.options import Word
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    id: Annotated[str, Word("a lesson, or its entry", "ID")] = ""


def run(context: Context, project: Project, request: Request) -> Changes:
    return changes_of(carry_out(project, lambda: reversal(Workspace(project), request.id)))


as_text = changes_as_text
