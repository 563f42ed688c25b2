"""What the host's own transcript says it loaded, which also covers flags that we cannot see."""

from __future__ import annotations

import os
from typing import NamedTuple

from promoter import disk
from promoter.hosts.claude_code.json_lines import records
from promoter.hosts.claude_code.project import Project, directory_key
from promoter.hosts.claude_code.transcript_files import starting_directory, transcripts_in


class LoadedRecord(NamedTuple):
    """`contents` are by path, in the host's order."""

    transcript: str
    began: str
    contents: dict[str, str]


def latest_record(project: Project) -> LoadedRecord | None:
    """Of a conversation that began in the project's directory, since others load other files."""
    folder = os.path.join(project.projects_dir, directory_key(project.directory))
    found = (one.path for one in transcripts_in(folder))
    paths = (path for path in found if os.path.dirname(path) == folder)
    for path in sorted(paths, key=disk.stamp, reverse=True)[:3]:
        if starting_directory(path) == project.directory and (record := _read(path)):
            return record
    return None


def _read(path: str) -> LoadedRecord | None:
    """When nothing loads there is no `instructions` record before the prompt's snapshot."""
    began = ""
    for record in records(path, (b'"timestamp"',), longest=32 * 2**20):
        began = began or str(record.get("timestamp", ""))
        attachment = record.get("attachment")
        if record.get("type") == "assistant":
            break
        if isinstance(attachment, dict) and attachment.get("type") in (
            "instructions",
            "prompt_snapshot",
        ):
            files = attachment.get("files")
            listed = [f for f in files if isinstance(f, dict)] if isinstance(files, list) else []
            contents = {str(file.get("path")): str(file.get("content")) for file in listed}
            return LoadedRecord(path, began, contents)
    return None
