"""The failures that the user wants to hear no more of. Unlike counts, they are never pruned."""

from __future__ import annotations

import os

from promoter import disk
from promoter.context import Context
from promoter.store import identity


def path_in(state_dir: str) -> str:
    return os.path.join(state_dir, "muted.json")


def signatures(context: Context, project_id: str) -> list[str]:
    everything = disk.read_json(path_in(context.state_dir))
    lists = map(everything.get, identity.all_ids(context, project_id))
    return sorted({str(name) for names in lists if isinstance(names, list) for name in names})


def changed(text: str, project_ids: list[str], signature: str, is_muted: bool) -> str:
    import json

    everything = disk.json_object(text)
    for one in project_ids[:1] if is_muted else project_ids:
        stored = everything.get(one)
        names = set(map(str, stored)) if isinstance(stored, list) else set()
        everything[one] = sorted(names | {signature} if is_muted else names - {signature})
    return json.dumps(everything, indent=1)
