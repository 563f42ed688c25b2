"""The failures that the user wants to hear no more of. Unlike counts, they are never pruned."""

from __future__ import annotations

import json
import os

from promoter import disk
from promoter.context import Context


def signatures(context: Context, project_id: str) -> list[str]:
    names = disk.read_json(_path(context)).get(project_id)
    return [str(name) for name in names] if isinstance(names, list) else []


def set_muted(context: Context, project_id: str, signature: str, is_muted: bool) -> None:
    from promoter.store import files
    from promoter.store.lock import locked

    with locked(context.state_dir, "muted.lock"):
        names = set(signatures(context, project_id))
        names = names | {signature} if is_muted else names - {signature}
        everything = {**disk.read_json(_path(context)), project_id: sorted(names)}
        files.write_private(_path(context), json.dumps(everything, indent=1).encode())


def _path(context: Context) -> str:
    return os.path.join(context.state_dir, "muted.json")
