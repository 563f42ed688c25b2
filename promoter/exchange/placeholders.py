"""Empty folders that stand in for projects not checked out here, so that a server has them all."""

from __future__ import annotations

import os

from promoter.context import Context
from promoter.exchange.folder import is_plain_name
from promoter.exchange.mirror import Mirror
from promoter.exchange.synced_projects import manifests_in
from promoter.hosts.claude_code.project import Project
from promoter.store import files, identity
from promoter.store.sync_state import SyncState


def are_wanted(state: SyncState) -> bool:
    return os.path.isdir(_folder(state))


def stand_in(context: Context, state: SyncState, mirror: Mirror) -> bool:
    """True if there is now more to sync."""
    files.private_folder(_folder(state))
    manifests = manifests_in(mirror.texts(state.head)) if state.elsewhere else {}
    for name, title in state.elsewhere.items():
        is_usable = is_plain_name(title) and "/" not in title
        root = os.path.join(_folder(state), name, title[:60] if is_usable else "project")
        # Without it, a repository around the state folder would be taken for the project.
        files.private_folder(os.path.join(root, ".git"))
        project = Project(context, root)
        project_id = identity.register(context, project.root)
        state.links[project_id] = name
        if manifest := manifests.get(name):
            identity.add_repository(context, project_id, manifest.remotes, manifest.root_commits)
        state.roots[project.memory_dir] = project.root
    return bool(state.elsewhere)


def _folder(state: SyncState) -> str:
    return os.path.join(state.folder, "elsewhere")
