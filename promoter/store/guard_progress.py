"""Where the guards stand in each conversation: ids and numbers, and no text of a call."""

from __future__ import annotations

import os

from promoter import disk, quick_json
from promoter.store.cache import short_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    Progress = dict[str, Any]
    Answer = TypeVar("Answer")

MOST_CONVERSATIONS = 200


def update(state_dir: str, conversation: str, change: Callable[[Progress], Answer]) -> Answer:
    """A damaged file reads as empty, since nearly all of it is also in the transcript."""
    from promoter.store import files
    from promoter.store.lock import locked

    path = _path(state_dir, conversation)
    # Conversations share sixteen locks, since a lock's file can never be removed safely.
    with locked(_folder(state_dir), f"lock-{path[-1]}"):
        progress = disk.read_json(path)
        is_new = not progress
        answer = change(progress)
        files.write_private(path, quick_json.dumps(progress).encode())
        if is_new:
            files.keep_newest(os.path.dirname(path), MOST_CONVERSATIONS)
    return answer


def note_failure(state_dir: str, conversation: str, call_id: str) -> None:
    """The call that was let pass has failed, so it is no step."""

    def forget(progress: Progress) -> None:
        pending = progress.get("pending", [])
        for latest in [index for index, one in enumerate(pending) if one[0] == call_id][-1:]:
            del pending[latest]

    if quick_json.dumps(call_id) in disk.read_text(_path(state_dir, conversation)):
        update(state_dir, conversation, forget)


def note_compaction(state_dir: str, conversation: str) -> None:
    """Where no transcript shows it: the agent no longer has the reminders."""
    if os.path.exists(_path(state_dir, conversation)):
        update(state_dir, conversation, lambda progress: progress.pop("reminded", None))


def _folder(state_dir: str) -> str:
    return os.path.join(state_dir, "guard-progress")


def _path(state_dir: str, conversation: str) -> str:
    return os.path.join(_folder(state_dir), "conversations", short_name(conversation))
