"""The last sync, what waits, and the conflicts that a merge left for the user."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator
from typing import TypedDict

from promoter import disk
from promoter.hosts.claude_code.project import Project
from promoter.review.finding import Finding
from promoter.store import identity
from promoter.store.sync_settings import shown_url
from promoter.store.sync_state import CONFLICTS, SyncState
from promoter.text.inert import inert
from promoter.workspace.workspace import Workspace


class SyncRow(TypedDict):
    remote: str
    last: str
    problem: str
    waiting: list[str]
    withheld: list[str]
    is_left_out: bool


def is_left_out(project: Project, state: SyncState) -> bool:
    if not state.settings.left_out:
        return False
    ids = identity.all_ids(project.context, identity.id_of(project.context, project.root))
    return bool({project.memory_dir, *ids} & {*state.settings.left_out})


def sync_row(workspace: Workspace) -> SyncRow | None:
    """A client is not told, since sync is about all of the user's projects."""
    state = SyncState(workspace.project.state_dir)
    if not state.settings.remote or workspace.context.caller == "client":
        return None
    return {
        "remote": shown_url(state.settings.remote),
        "last": state.last,
        "problem": state.problem,
        "waiting": [*state.waiting, *state.waiting_guards],
        "withheld": state.withheld,
        "is_left_out": is_left_out(workspace.project, state),
    }


def advice_on_sync(workspace: Workspace) -> Iterator[Finding]:
    if not (row := sync_row(workspace)):
        return
    if row["problem"]:
        fix = "promote-memory sync" + ("" if row["last"] else " --remote URL")
        yield Finding("sync_failed", None, row["problem"], fix)
    for one in row["withheld"]:
        yield Finding("not_synced", None, one, "mend that, then: promote-memory sync")
    for one in row["waiting"]:
        fix = "look with `promote-memory sync`, then take it with `promote-memory sync --accept`"
        yield Finding("sync_waiting", None, f"from another machine: {one}", fix)


def sync_conflicts(workspace: Workspace) -> Iterator[Finding]:
    for home in (workspace.project.memory_dir, workspace.global_home):
        for name in disk.names(os.path.join(home, CONFLICTS)):
            path = os.path.join(home, CONFLICTS, name)
            file = inert(disk.read_text(path).partition("\n")[0][:200])
            message = f"two versions of the same words in {file} were merged, and both are kept"
            fix = f"keep the right one, then: rm {shlex.quote(path)}"
            yield Finding("sync_conflict", None, message, fix, path, 1)
