"""The moves that the user confirmed. One a line, so that `undo` can take out any one of them."""

from __future__ import annotations

import os

from promoter import disk, quick_json

_FIELDS = ("old_path", "old_id", "new_path", "new_id")


def path_in(state_dir: str) -> str:
    return os.path.join(state_dir, "relinks.jsonl")


def line(old_path: str, old_id: str, new_path: str, new_id: str, brought: dict[str, str]) -> str:
    """`brought` has the digest of each file that was brought from the old folder."""
    move = dict(zip(_FIELDS, (old_path, old_id, new_path, new_id)))
    return quick_json.dumps({**move, "brought": brought}) + "\n"


def last_brought_from(path: str, lines: str) -> dict[str, str]:
    records = map(disk.json_object, reversed(lines.splitlines()))
    brought = next((one.get("brought") for one in records if one.get("old_path") == path), None)
    return brought if isinstance(brought, dict) else {}


def recorded(lines: str) -> list[list[str]]:
    """Oldest first, each with its paths and ids. A damaged line is passed over."""
    found = []
    for text in lines.splitlines():
        try:
            record = quick_json.loads(text)
            found.append([str(record[name]) for name in _FIELDS])
        except (ValueError, KeyError, TypeError):
            continue
    return found
