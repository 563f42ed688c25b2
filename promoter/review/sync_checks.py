"""The last sync, what waits, and the conflicts that a merge left for the user."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator
from typing import TypedDict

from promoter import disk
from promoter.review.finding import Finding
from promoter.store.sync_state import CONFLICTS, SyncState, shown_url
from promoter.text.inert import inert
from promoter.workspace.workspace import Workspace


class SyncRow(TypedDict):
    remote: str
    last: str
    problem: str
    waiting: list[str]
    withheld: list[str]


def sync_row(workspace: Workspace) -> SyncRow | None:
    state = SyncState(workspace.project.state_dir)
    if not state.remote:
        return None
    return {
        "remote": shown_url(state.remote),
        "last": state.last,
        "problem": state.problem,
        "waiting": [*state.waiting, *state.waiting_guards],
        "withheld": state.withheld,
    }


def sync_conflicts(workspace: Workspace) -> Iterator[Finding]:
    for home in (workspace.project.memory_dir, workspace.global_home):
        for name in disk.names(os.path.join(home, CONFLICTS)):
            path = os.path.join(home, CONFLICTS, name)
            file = inert(disk.read_text(path).partition("\n")[0][:200])
            message = f"two versions of the same words in {file} were merged, and both are kept"
            fix = f"keep the right one, then: rm {shlex.quote(path)}"
            yield Finding("sync_conflict", None, message, fix, path, 1)
