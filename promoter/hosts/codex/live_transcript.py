"""What a hook looks up in the transcript of the running conversation, which may have none."""

from __future__ import annotations

import os

from promoter import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The command has just ended, so it is near the end, however long the conversation is.
_TAIL_BYTES = 8 * 2**20


def starting_directory(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    with open(path, "rb") as file:
        directory = _payload(file.readline()).get("cwd")
    return directory if isinstance(directory, str) and os.path.isdir(directory) else ""


def finished_command(path: str, call_id: str) -> dict[str, Any]:
    """The item with the call's `exit_code` and `aggregated_output`, or an empty one."""
    if not (call_id and os.path.isfile(path)):
        return {}
    with open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - _TAIL_BYTES, 0))
        lines = file.read().split(b"\n")
    wanted = call_id.encode()
    for payload in (_payload(line) for line in reversed(lines) if wanted in line):
        item = payload.get("item") if payload.get("type") == "item_completed" else None
        if isinstance(item, dict) and item.get("id") == call_id and "exit_code" in item:
            return item
    return {}


def _payload(line: bytes) -> dict[str, Any]:
    try:
        record = quick_json.loads(line.decode(errors="replace"))
    except ValueError:
        return {}
    payload = record.get("payload") if isinstance(record, dict) else None
    return payload if isinstance(payload, dict) else {}
