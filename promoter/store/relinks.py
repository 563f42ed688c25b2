"""The moves that the user confirmed. One a line, so that `undo` can take out any one of them."""

from __future__ import annotations

import json
import os

_FIELDS = ("old_path", "old_id", "new_path", "new_id")


def path_in(state_dir: str) -> str:
    return os.path.join(state_dir, "relinks.jsonl")


def line(old_path: str, old_id: str, new_path: str, new_id: str) -> str:
    return json.dumps(dict(zip(_FIELDS, (old_path, old_id, new_path, new_id)))) + "\n"


def recorded(lines: str) -> list[list[str]]:
    """Oldest first, each with the values that `line` takes. A damaged line is passed over."""
    found = []
    for text in lines.splitlines():
        try:
            record = json.loads(text)
            found.append([str(record[name]) for name in _FIELDS])
        except (ValueError, KeyError, TypeError):
            continue
    return found
