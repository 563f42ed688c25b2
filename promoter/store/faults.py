"""A hook's own faults, left where `status` finds them. Each hook keeps only its latest."""

from __future__ import annotations

import os

from promoter import disk

NOT_SET_UP = "it ran before the Python packages were installed, so it could do little"


def record(state_dir: str, hook: str, message: str) -> None:
    from promoter.store import files

    files.write_private(_path(state_dir, hook), message[:500].encode(errors="replace"))


def clear(state_dir: str, *hooks: str) -> None:
    for hook in disk.names(os.path.join(state_dir, "faults")):
        if hook in hooks:
            os.unlink(_path(state_dir, hook))


def latest(state_dir: str) -> dict[str, str]:
    hooks = disk.names(os.path.join(state_dir, "faults"))
    return {hook: disk.read_text(_path(state_dir, hook)) for hook in hooks}


def _path(state_dir: str, hook: str) -> str:
    return os.path.join(state_dir, "faults", hook)
