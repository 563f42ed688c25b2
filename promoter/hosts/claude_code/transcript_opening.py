"""Who began a conversation and when, from its first bytes. None is parsed, so a hook can ask."""

from __future__ import annotations

import re

from promoter.hosts.claude_code.authors import runs_scripts
from promoter.hosts.claude_code.transcript_files import Transcript

_OPENING_BYTES = 2**16


def was_begun_by_a_person(transcript: Transcript, since: str) -> bool:
    is_subagent = not transcript.path.endswith(f"{transcript.conversation}.jsonl")
    if is_subagent:
        return False
    with open(transcript.path, "rb") as file:
        opening = file.read(_OPENING_BYTES).decode(errors="replace")
    began = re.search(r'"timestamp": ?"([^"]+)"', opening)
    return not (began and began[1] < since) and not _is_scripted(opening)


def _is_scripted(opening: str) -> bool:
    if re.search(r'"content": ?"<scheduled-task[ >]', opening):
        return True
    if re.search(r'"origin": ?\{"kind": ?"human"', opening):
        return False
    entrypoint = re.search(r'"entrypoint": ?"([^"]+)"', opening)
    is_from_sdk = re.search(r'"promptSource": ?"sdk"', opening)
    return bool(is_from_sdk or (entrypoint and runs_scripts(entrypoint[1])))
