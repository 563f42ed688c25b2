"""The entries whose promotion the user undid, which every machine then holds back.

They are listed beside a project's memory in the repository, where earlier versions do not look.
"""

from __future__ import annotations

import json

from promoter import disk
from promoter.exchange.folder import Texts
from promoter.store.history import History
from promoter.store.plan import Hold
from promoter.workspace.workspace import Workspace

_REASON = "you undid this on another machine. To bring it back: promote-memory apply {}"


def undone_handles(history: History) -> set[str]:
    return {
        source.handle
        for _, event in history.events()
        if event.action == "undone" and event.before
        for source in event.before.sources
        if not (event.after and source in event.after.sources)
    }


def exchange_holds(
    repository: Texts, name: str, workspace: Workspace, undone: set[str]
) -> list[Hold]:
    """Adds this machine's to the `repository`, and returns those that are new here."""
    path, holds = f"projects/{name}/undone.json", workspace.holds
    listed = disk.json_object(repository.get(path, "{}"))
    own = {handle: holds[handle].status for handle in undone & holds.keys()}
    if own.keys() - listed.keys():
        repository[path] = json.dumps({**own, **listed}, indent=1, sort_keys=True) + "\n"
    return [
        Hold(handle, status, _REASON.format(handle))
        for handle, status in listed.items()
        if isinstance(status, str) and handle.isalnum() and handle not in own
        if handle not in holds or holds[handle].status != status
    ]
