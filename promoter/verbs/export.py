"""Writes an Obsidian vault: a note for each project, lesson and name, joined by wikilinks. Run it
again to update it. A file that it did not write, or that you edited, is never overwritten.

  promote-memory export ~/vaults/memory"""

from __future__ import annotations

import os
from typing import Annotated, NamedTuple, TypedDict

from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.review.vault import vault_of
from promoter.store.exported import write_export
from promoter.store.lock import locked
from promoter.verbs.shared.options import Word
from promoter.workspace.projects import known_projects
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    directory: Annotated[str, Word("the vault's folder", "DIR")]


class Result(TypedDict):
    directory: str
    files: list[str]
    left_alone: list[str]


def run(context: Context, project: Project, request: Request) -> Result:
    folder = os.path.realpath(context.absolute(request.directory))
    projects = (known.opened(context) for known in sorted(known_projects(project)))
    vault = vault_of(Workspace(one) for one in projects if one)
    with locked(context.state_dir, "export.lock"):
        written, left = write_export(folder, vault)
    return {"directory": folder, "files": written, "left_alone": left}


def may_ask(request: Request) -> bool:
    return False


def as_text(result: Result) -> str:
    left = (
        f"Not overwritten, since you wrote or edited it: {path}" for path in result["left_alone"]
    )
    return "\n".join([f"{result['directory']} holds {len(result['files'])} exported notes.", *left])
