"""Empty folders that stand in for projects not checked out here, so that a server has them all."""

from __future__ import annotations

import os

from promoter.context import Context
from promoter.exchange.folder import is_plain_name
from promoter.hosts.claude_code.project import Project
from promoter.store import files, identity
from promoter.store.sync_state import SyncState


def are_wanted(state: SyncState) -> bool:
    return os.path.isdir(_folder(state))


def stand_in(context: Context, state: SyncState) -> bool:
    """True if there is now more to sync."""
    files.private_folder(_folder(state))
    for name, title in state.elsewhere.items():
        is_usable = is_plain_name(title) and "/" not in title
        root = os.path.join(_folder(state), name, title[:60] if is_usable else "project")
        # Without it, a repository around the state folder would be taken for the project.
        files.private_folder(os.path.join(root, ".git"))
        project = Project(context, root)
        state.links[identity.register(context, project.root)] = name
        state.roots[project.memory_dir] = project.root
    return bool(state.elsewhere)


def _folder(state: SyncState) -> str:
    return os.path.join(state.folder, "elsewhere")
