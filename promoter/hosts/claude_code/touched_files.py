"""The files that Claude read or wrote in a folder, as its transcripts tell."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from promoter import disk
from promoter.hosts.claude_code.json_lines import part_of, records, text_of
from promoter.hosts.claude_code.transcript_files import transcripts_in

_TRANSCRIPTS_READ = 3
_RECORDS_READ = 200


def touched_files(transcript_folder: str, root: str) -> Iterator[str]:
    """Each once, relative to `root`, from the newest conversations."""
    paths = (transcript.path for transcript in transcripts_in(transcript_folder))
    seen = set()
    for transcript in sorted(paths, key=disk.stamp, reverse=True)[:_TRANSCRIPTS_READ]:
        for path in _file_paths(transcript):
            if path not in seen and disk.is_inside(path, root):
                seen.add(path)
                yield os.path.relpath(path, root)


def _file_paths(transcript: str) -> Iterator[str]:
    with suppress(FileNotFoundError):  # The host deletes old transcripts at any time.
        for record in islice(records(transcript, (b'"file_path"',)), _RECORDS_READ):
            content = part_of(record, "message").get("content")
            for block in content if isinstance(content, list) else ():
                if isinstance(block, dict):
                    yield text_of(part_of(block, "input"), "file_path")
