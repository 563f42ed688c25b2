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

CARD = "project.json"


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
        if path.startswith("projects/") and path.split("/")[2:] == [CARD]:
            with suppress(ValueError, TypeError, KeyError):
                given = json.loads(text)
                lists = ([str(one) for one in given[field]] for field in Card._fields[1:])
                cards[path.split("/")[1]] = Card(str(given["name"]), *lists)
    # A card that `--link` left behind gives way to the one that took its id.
    heirs = {one: name for name, card in cards.items() for one in card.ids if one != name}
    return {
        name: card for name, card in cards.items() if heirs.get(name, name) in (name, *card.ids)
    }


def check_link(own: Card, name: str, cards: dict[str, Card]) -> None:
    if name not in cards:
        hint = "`promote-memory sync` lists the projects that are not on this machine."
        raise Refusal(f"There is no project {name} to link to", hint, "not_found")
    for other, card in cards.items():
        if (
            other != name
            and _is_one_repository(own, card)
            and not {*own.root_commits} & {*cards[name].root_commits}
        ):
            message = f"This project is {inert(card.name)} ({other}) by its remote and first commit"
            raise Refusal(message, "Nothing was linked: two repositories stay two projects.")


def _is_one_repository(own: Card, card: Card) -> bool:
    """A fork shares the root commit, and a reused name the remote, so both must agree."""
    return bool({*own.remotes} & {*card.remotes} and {*own.root_commits} & {*card.root_commits})


def name_for(own: Card, project_id: str, cards: dict[str, Card], state: SyncState) -> str:
    if linked := next((state.links[one] for one in own.ids if one in state.links), ""):
        return linked
    for name, card in cards.items():
        if _is_one_repository(own, card) or {*own.ids} & {*card.ids}:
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
    return {f"projects/{name}/{CARD}": json.dumps(card._asdict(), indent=1) + "\n"}
