"""Which folders of this machine are synced, and under which name the repository keeps each."""

from __future__ import annotations

import json
import os
from contextlib import closing, suppress
from typing import NamedTuple

from promoter import disk, git
from promoter.context import Context
from promoter.exchange.folder import Texts
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal
from promoter.store import identity
from promoter.store.history import History
from promoter.store.sync_state import SyncState
from promoter.text.inert import inert
from promoter.workspace.projects import root_from_transcripts

MANIFEST_FILE = "project.json"


class ProjectManifest(NamedTuple):
    """What the repository says of a project, by which another machine knows it."""

    name: str
    remotes: list[str]
    root_commits: list[str]
    ids: list[str]


def local_roots(current: Project, state: SyncState) -> tuple[dict[str, str], list[str]]:
    """Each memory directory with its project's folder, and those whose folder is not here."""
    with closing(History(current.context)) as history:
        roots = {**state.roots, **history.projects(), current.memory_dir: current.root}
    for folder in map(current.memory_dir_of, disk.names(current.projects_dir)):
        roots[folder] = roots.get(folder) or root_from_transcripts(folder)
    here = {folder: root for folder, root in roots.items() if root and os.path.isdir(root)}
    state.roots = here
    relinked = identity.relinked_paths(current.context)
    away = (folder for folder in roots if folder not in here and roots[folder] not in relinked)
    return here, list(filter(disk.names, away))


def manifests_in(repository: Texts) -> dict[str, ProjectManifest]:
    manifests = {}
    for path, text in sorted(repository.items()):
        if path.startswith("projects/") and path.split("/")[2:] == [MANIFEST_FILE]:
            with suppress(ValueError, TypeError, KeyError):
                given = json.loads(text)
                lists = (
                    [str(one) for one in given[field]] for field in ProjectManifest._fields[1:]
                )
                manifests[path.split("/")[1]] = ProjectManifest(str(given["name"]), *lists)
    # A manifest that `--link` left behind is dropped for the one that lists its id.
    linked_to = {
        one: name for name, manifest in manifests.items() for one in manifest.ids if one != name
    }
    return {
        name: manifest
        for name, manifest in manifests.items()
        if linked_to.get(name, name) in (name, *manifest.ids)
    }


def check_link(own: ProjectManifest, name: str, manifests: dict[str, ProjectManifest]) -> None:
    if name not in manifests:
        hint = "`promote-memory sync` lists the projects that are not on this machine."
        raise Refusal(f"There is no project {name} to link to", hint, "not_found")
    for other, manifest in manifests.items():
        if (
            other != name
            and _is_one_repository(own, manifest)
            and not {*own.root_commits} & {*manifests[name].root_commits}
        ):
            message = (
                f"This project is {inert(manifest.name)} ({other}) by its remote and first commit"
            )
            raise Refusal(message, "Nothing was linked: two repositories stay two projects.")


def _is_one_repository(own: ProjectManifest, manifest: ProjectManifest) -> bool:
    """A fork shares the root commit, and a reused name the remote, so both must agree."""
    return bool(
        {*own.remotes} & {*manifest.remotes} and {*own.root_commits} & {*manifest.root_commits}
    )


def name_for(
    project: Project, own: ProjectManifest, manifests: dict[str, ProjectManifest], state: SyncState
) -> str:
    """Empty if the repository does not have the project yet."""
    if linked := next((state.links[one] for one in own.ids if one in state.links), ""):
        return linked
    for name, manifest in manifests.items():
        if _is_one_repository(own, manifest) or {*own.ids} & {*manifest.ids}:
            return name
    commits = {
        name: manifest.root_commits
        for name, manifest in manifests.items()
        if {*own.remotes} & {*manifest.remotes}
    }
    if not commits:
        return ""
    return identity.only_one_by_remote(
        commits, git.first_commit(project.root, project.context.variables)
    )


def own_manifest(context: Context, root: str, is_dry: bool) -> tuple[str, ProjectManifest]:
    project_id = identity.id_of(context, root) if is_dry else identity.register(context, root)
    known = identity.registered(context).get(project_id) or {
        "remotes": list(filter(None, [git.main_remote(root)])),
        "root_commits": list(filter(None, [git.root_commit(root, context.variables)])),
    }
    ids = identity.all_ids(context, project_id)
    # Earlier versions took the cut of a shallow clone for its first commit.
    commits = sorted({*known["root_commits"]} - {*git.shallow_commits(root)})
    return project_id, ProjectManifest(os.path.basename(root), known["remotes"], commits, ids)


def manifest_file(name: str, own: ProjectManifest, earlier: ProjectManifest | None) -> Texts:
    earlier = earlier or own
    lists = (sorted({*mine, *theirs}) for mine, theirs in zip(own[1:], earlier[1:]))
    manifest = ProjectManifest(earlier.name, *lists)
    return {f"projects/{name}/{MANIFEST_FILE}": json.dumps(manifest._asdict(), indent=1) + "\n"}
