"""The transcripts of a project's conversations, also those from before it moved."""

from __future__ import annotations

import os

from promoter.hosts.claude_code.transcript_files import transcripts_left_at
from promoter.workspace.workspace import Workspace


def files_by_conversation(workspace: Workspace) -> dict[str, list[str]]:
    """The oldest conversation first, and in each its own file before its subagents'."""
    found = list(workspace.transcripts)
    for path in paths_that_are_gone(workspace):
        found += transcripts_left_at(workspace.project, path)
    conversations: dict[str, list[str]] = {}
    for transcript in reversed(dict.fromkeys(found)):
        conversations.setdefault(transcript.conversation, []).append(transcript.path)
    for files in conversations.values():
        files.sort(key=lambda path: (path.count(os.sep), path))
    return conversations


def paths_that_are_gone(workspace: Workspace) -> list[str]:
    return [path for path in workspace.former_paths if not os.path.exists(path)]
