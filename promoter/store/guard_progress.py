"""Where the guards stand in each conversation: ids and numbers, and no text of a call."""

from __future__ import annotations

import json
import os

from promoter import disk
from promoter.store import files
from promoter.store.cache import short_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MOST_CONVERSATIONS = 200


def folder_in(state_dir: str) -> str:
    return os.path.join(state_dir, "guard-progress")


def lock_name(conversation: str) -> str:
    """Conversations share sixteen locks, since a lock's file can never be removed safely."""
    return f"lock-{short_name(conversation)[-1]}"


def load(state_dir: str, conversation: str) -> dict[str, Any]:
    """Empty if it is damaged, since nearly all of it can be read again from the transcript."""
    return disk.read_json(_path(state_dir, conversation))


def save(state_dir: str, conversation: str, progress: dict[str, Any]) -> None:
    path = _path(state_dir, conversation)
    is_new = not os.path.exists(path)
    files.write_private(path, json.dumps(progress).encode())
    if is_new:
        files.keep_newest(os.path.dirname(path), MOST_CONVERSATIONS)


def _path(state_dir: str, conversation: str) -> str:
    return os.path.join(folder_in(state_dir), "conversations", short_name(conversation))
