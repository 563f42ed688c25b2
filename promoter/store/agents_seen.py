"""Which other agents have used this memory, and on which day they last did. Hooks import this."""

from __future__ import annotations

import os

from promoter import disk
from promoter.context import Context

_KEPT = 30


def see(context: Context, agent: str) -> None:
    name = "".join(c if c.isascii() and c.isalnum() else "-" for c in agent.lower())[:40]
    path, today = os.path.join(_folder(context), name or "unnamed"), context.clock.today()
    if disk.read_text(path) != today:
        from promoter.store import files

        files.write_private(path, today.encode())
        files.keep_newest(_folder(context), _KEPT)


def seen(context: Context) -> dict[str, str]:
    folder = _folder(context)
    names = (name for name in disk.names(folder) if "." not in name)
    return {name: disk.read_text(os.path.join(folder, name))[:10] for name in names}


def _folder(context: Context) -> str:
    return os.path.join(context.state_dir, "agents")
