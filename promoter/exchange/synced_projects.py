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
from promoter.store import identity
from promoter.store.history import History
from promoter.store.sync_state import SyncState
from promoter.workspace.projects import root_from_transcripts

_CARD = "project.json"


class Card(NamedTuple):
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


def cards_in(repository: Texts) -> dict[str, Card]:
    cards = {}
    for path, text in sorted(repository.items()):
        if path.startswith("projects/") and path.split("/")[2:] == [_CARD]:
            with suppress(ValueError, TypeError, KeyError):
                given = json.loads(text)
                lists = ([str(one) for one in given[field]] for field in Card._fields[1:])
                cards[path.split("/")[1]] = Card(str(given["name"]), *lists)
    return cards


def name_for(own: Card, project_id: str, cards: dict[str, Card], state: SyncState) -> str:
    """A fork shares the root commit, and a reused name the remote, so both must agree."""
    if linked := next((state.links[one] for one in own.ids if one in state.links), ""):
        return linked
    for name, card in cards.items():
        is_same = {*own.remotes} & {*card.remotes} and {*own.root_commits} & {*card.root_commits}
        if is_same or {*own.ids} & {*card.ids}:
            return name
    return project_id


def own_card(context: Context, root: str, is_dry: bool) -> tuple[str, Card]:
    project_id = identity.id_of(context, root) if is_dry else identity.register(context, root)
    known = identity.registered(context).get(project_id) or {
        "remotes": list(filter(None, [git.main_remote(root)])),
        "root_commits": list(filter(None, [git.root_commit(root, context.variables)])),
    }
    ids = identity.all_ids(context, project_id)
    return project_id, Card(os.path.basename(root), known["remotes"], known["root_commits"], ids)


def card_file(name: str, own: Card, earlier: Card | None) -> Texts:
    earlier = earlier or own
    lists = (sorted({*mine, *theirs}) for mine, theirs in zip(own[1:], earlier[1:]))
    card = Card(earlier.name, *lists)
    return {f"projects/{name}/{_CARD}": json.dumps(card._asdict(), indent=1) + "\n"}
