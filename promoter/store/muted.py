"""The failures that the user wants to hear no more of. Unlike counts, they are never pruned."""

from __future__ import annotations

import json
import os

from promoter import disk
from promoter.context import Context
from promoter.store import identity


def signatures(context: Context, project_id: str) -> list[str]:
    lists = map(disk.read_json(_path(context)).get, identity.all_ids(context, project_id))
    return sorted({str(name) for names in lists if isinstance(names, list) for name in names})


def set_muted(context: Context, project_id: str, signature: str, is_muted: bool) -> None:
    from promoter.store import files
    from promoter.store.lock import locked

    with locked(context.state_dir, "muted.lock"):
        everything = disk.read_json(_path(context))
        for one in [project_id] if is_muted else identity.all_ids(context, project_id):
            stored = everything.get(one)
            names = set(map(str, stored)) if isinstance(stored, list) else set()
            everything[one] = sorted(names | {signature} if is_muted else names - {signature})
        data = json.dumps(everything, indent=1).encode()
        files.write_private(_path(context), data, is_durable=True)


def _path(context: Context) -> str:
    return os.path.join(context.state_dir, "muted.json")
