"""The shell commands of past conversations, streamed from the host's transcripts."""

from __future__ import annotations

import glob
import json
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from promoter import disk, git
from promoter.hosts.claude_code.names import SHELL_TOOLS
from promoter.hosts.claude_code.project import KEY_LIMIT, Project, directory_key

# Longer records hold images or whole files, never a command's result.
MAX_RECORD_BYTES = 2 * 2**20
MAX_UNANSWERED = 200


class Command(NamedTuple):
    call_id: str
    text: str
    error: str
    at: str


class Transcript(NamedTuple):
    path: str
    conversation: str


def find_transcripts(project: Project) -> list[Transcript]:
    """Newest first. A key alone proves nothing: `app/v2` and `app-v2` share one."""
    keys = tuple(directory_key(tree)[:KEY_LIMIT] for tree in git.all_trees(project.root))
    found = []
    for name in disk.names(project.projects_dir):
        if name.startswith(keys):
            for transcript in transcripts_in(os.path.join(project.projects_dir, name)):
                directory = starting_directory(transcript.path)
                if _belongs(directory, project) if directory else name in keys:
                    found.append(transcript)
    return sorted(found, key=lambda transcript: disk.stamp(transcript.path), reverse=True)


def transcripts_in(folder: str) -> Iterator[Transcript]:
    for pattern in ("*.jsonl", "*/subagents/*.jsonl"):
        for path in glob.glob(os.path.join(glob.escape(folder), pattern)):
            if os.path.isfile(path) and os.access(path, os.R_OK):
                top = os.path.relpath(path, folder).split(os.sep)[0]
                yield Transcript(path, top.removesuffix(".jsonl"))


def starting_directory(path: str) -> str:
    for record in records(path, (b'"cwd"',)):
        if isinstance(record.get("cwd"), str):
            return str(record["cwd"])
    return ""


def commands(path: str) -> Iterator[Command]:
    unanswered: dict[str, str] = {}
    for record in records(path, (b'"Bash"', b'"tool_result"')):
        message = record.get("message")
        content = message.get("content") if isinstance(message, dict) else None
        for block in content if isinstance(content, list) else ():
            if not isinstance(block, dict):
                continue
            if block.get("name") in SHELL_TOOLS and isinstance(block.get("input"), dict):
                unanswered[str(block.get("id"))] = str(block["input"].get("command", ""))[:4000]
                if len(unanswered) > MAX_UNANSWERED:
                    del unanswered[next(iter(unanswered))]
            elif (call_id := str(block.get("tool_use_id"))) in unanswered:
                error = _text(block.get("content")) if block.get("is_error") else ""
                at = str(record.get("timestamp", ""))
                yield Command(call_id, unanswered.pop(call_id), error, at)


def _belongs(directory: str, project: Project) -> bool:
    if os.path.isdir(directory):
        tree = git.work_tree(os.path.realpath(directory))
        if os.path.exists(os.path.join(tree, ".git")):
            return git.main_tree(tree) == project.root
    return any(disk.is_inside(directory, tree) for tree in git.all_trees(project.root))


def _text(content: object) -> str:
    if isinstance(content, list):
        return "\n".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return str(content)


def records(
    path: str, cues: tuple[bytes, ...], longest: int = MAX_RECORD_BYTES
) -> Iterator[dict[str, Any]]:
    with open(path, "rb") as file:
        while line := file.readline(longest):
            if any(cue in line for cue in cues):
                try:
                    record = json.loads(line.decode(errors="replace"))
                except (ValueError, RecursionError):
                    continue
                if isinstance(record, dict):
                    yield record
