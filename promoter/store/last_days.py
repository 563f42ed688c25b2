"""The day on which each agent last came, and each reminder was last given. Hooks import this."""

from __future__ import annotations

import os

from promoter import disk
from promoter.context import Context

# Each is a folder in the state, with a file for each name. Only so many of the newest are kept.
AGENTS, REMINDERS = "agents", "reminded"
_KEPT = {AGENTS: 30, REMINDERS: 200}


def last_day(context: Context, folder: str, name: str) -> str:
    return disk.read_text(os.path.join(context.state_dir, folder, name))[:10]


def record_today(context: Context, folder: str, name: str) -> None:
    today = context.clock.today()
    if last_day(context, folder, name) != today:
        from promoter.store import files

        files.write_private(os.path.join(context.state_dir, folder, name), today.encode())
        files.keep_newest(os.path.join(context.state_dir, folder), _KEPT[folder])


def record_agent(context: Context, agent: str) -> None:
    name = "".join(c if c.isascii() and c.isalnum() else "-" for c in agent.lower())[:40]
    record_today(context, AGENTS, name or "unnamed")


def agents_seen(context: Context) -> dict[str, str]:
    names = disk.names(os.path.join(context.state_dir, AGENTS))
    return {name: last_day(context, AGENTS, name) for name in names if "." not in name}
