"""Which journal a new entry goes into, and which id it takes."""

from __future__ import annotations

import os

from promoter.journal.composing import next_id
from promoter.journal.vocabulary import Kind
from promoter.workspace.workspace import Workspace


def free_id(workspace: Workspace, kind: Kind) -> str:
    texts = map(workspace.files.text, workspace.journals)
    return next_id(kind, workspace.today, texts)


def journal_of(workspace: Workspace, kind: Kind) -> str:
    usual = os.path.join(workspace.project.memory_dir, kind.file)
    return next((path for path in workspace.journals if path.lower() == usual.lower()), usual)
