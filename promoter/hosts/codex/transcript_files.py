"""Finds Codex's transcripts of a project's conversations."""

from __future__ import annotations

import glob
import os

from promoter import disk
from promoter.hosts.claude_code.json_lines import Record, part_of, record_at, text_of
from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.transcript_files import Transcript, membership

_FILE_PREFIX = "rollout-"
_FOLDERS = ("sessions/*/*/*", "archived_sessions", "archived_sessions/*/*/*")


def find_transcripts(project: Project) -> list[Transcript]:
    """Newest first. All projects share the folders, so each file's first record is read."""
    context, belongs = project.context, membership(project)
    home = context.variables.get("CODEX_HOME") or os.path.join(context.home, ".codex")
    top = glob.escape(os.path.join(context.directory, home))
    patterns = (os.path.join(top, *one.split("/"), f"{_FILE_PREFIX}*.jsonl") for one in _FOLDERS)
    found = []
    for path in (path for pattern in patterns for path in glob.glob(pattern)):
        session = session_in(path)
        if belongs(text_of(session, "cwd")):
            found.append(Transcript(path, text_of(session, "id") or os.path.basename(path)))
    return sorted(found, key=lambda transcript: disk.stamp(transcript.path), reverse=True)


def starting_directory(path: str) -> str:
    return text_of(session_in(path), "cwd")


def wrote(transcript: Transcript) -> bool:
    return os.path.basename(transcript.path).startswith(_FILE_PREFIX)


def session_in(path: str) -> Record:
    return part_of(record_at(path, 0), "payload")
