"""The repository's files, and what they are once this machine's folders are merged into them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from promoter import disk
from promoter.exchange import links, synced_projects, waiting
from promoter.exchange.folder import Texts, stamp_of
from promoter.exchange.merging import merged, without_global_lessons
from promoter.exchange.note_merge import notes_in
from promoter.exchange.outgoing import Offer, offer_of
from promoter.exchange.rollback import Rollback
from promoter.exchange.undone_entries import exchange_holds, undone_handles
from promoter.hosts.claude_code.project import Project
from promoter.store import identity
from promoter.store.history import History
from promoter.store.plan import Hold
from promoter.store.sync_state import SyncState
from promoter.workspace.projects import former_memory_dirs
from promoter.workspace.workspace import Workspace

GLOBAL_PART = "global/"


class Folder(NamedTuple):
    """`prefix` is where it lies in the repository, and `stamp` is from before it was read.

    `place` says what its base belongs to. A `new` folder has never been synced.
    `holds` are the entries that were undone on another machine, and are not yet held back here.
    """

    project: Project
    path: str
    prefix: str
    place: str
    stamp: str
    offer: Offer
    is_new: bool
    holds: list[Hold]


class _Known(NamedTuple):
    """`past` is the folder whose base counts, which after a move is the earlier one."""

    project: Project
    path: str
    prefix: str
    place: str
    past: str


def parts_of(repository: Texts) -> dict[str, Texts]:
    """The texts of each folder, by its prefix."""
    parts: dict[str, Texts] = defaultdict(dict)
    for path, text in repository.items():
        *top, name = path.split("/", 1 if path.startswith(GLOBAL_PART) else 3)
        parts["/".join([*top, ""])][name] = text
    parts[GLOBAL_PART] = waiting.global_part(parts[GLOBAL_PART])
    return parts


def with_local_folders(
    before: Texts,
    current: Project,
    roots: dict[str, str],
    state: SyncState,
    link: str,
    is_related: bool,
    rollback: Rollback | None,
    is_dry: bool,
) -> tuple[Texts, list[Folder]]:
    """`is_related` says whether the repository shares a commit with what this machine last saw."""
    repository, parts, offered = dict(before), parts_of(before), []
    home, global_before = current.context.global_notes_dir, parts[GLOBAL_PART]
    with closing(History(current.context)) as history:
        undone = undone_handles(history)
    projects = _projects(repository, current, roots, state, link, is_dry)
    for project, path, prefix, place, past in [
        _Known(current, home, GLOBAL_PART, "", home),
        *projects,
    ]:
        stamp, workspace, theirs = stamp_of(path), Workspace(project), parts[prefix]
        has_past = is_related and bool(past) and (bool(theirs) or prefix == GLOBAL_PART)
        base = state.base(past) if has_past else {}
        if rollback and has_past:
            base = rollback.base_for(prefix, base)
        offer = offer_of(workspace, path, base, theirs)
        texts = merged(offer.base, offer.texts, theirs, workspace)
        if prefix == GLOBAL_PART:
            global_notes = notes_in(texts)
        elif texts != theirs or global_before != parts[GLOBAL_PART]:
            texts = without_global_lessons(texts, global_notes)
        for name in theirs.keys() - texts.keys():
            del repository[prefix + name]
        repository.update({prefix + name: text for name, text in texts.items()})
        parts[prefix] = texts
        name = prefix.split("/")[1]
        holds = exchange_holds(repository, name, workspace, undone) if name else []
        offered.append(Folder(project, path, prefix, place, stamp, offer, not past, holds))
    return repository, offered


def _projects(
    repository: Texts,
    current: Project,
    roots: dict[str, str],
    state: SyncState,
    link: str,
    is_dry: bool,
) -> Iterator[_Known]:
    """Those that take part. Their manifests in the `repository` are brought up to date."""
    context, manifests = current.context, synced_projects.manifests_in(repository)
    with closing(History(context)) as history:
        undone = history.undone_arrivals()
    state.elsewhere = {
        name: manifest.name
        for name, manifest in manifests.items()
        if links.followed(repository, name) == name
    }
    for path, root in roots.items():
        project = current if path == current.memory_dir else Project(context, root)
        project_id, own = synced_projects.own_manifest(context, root, is_dry)
        own_name = synced_projects.name_for(project, own, manifests, state) or project_id
        new_link = link if project is current else ""
        if new_link and new_link != links.target_of(repository, own_name):
            synced_projects.check_link(own, new_link, manifests)
        is_left_out = bool({path, *own.ids} & {*state.settings.left_out})
        chosen = (state.settings.links[one] for one in own.ids if one in state.settings.links)
        target = new_link or next(chosen, "")
        if not (target and is_left_out):
            links.publish(repository, own_name, target, project_id, bool(new_link))
        name = links.followed(repository, own_name)
        state.elsewhere.pop(own_name, None)
        state.elsewhere.pop(name, None)
        is_unused = name not in manifests and not disk.names(path)
        if is_unused or project.memory_dir != path or is_left_out:
            state.agreed[path] = stamp_of(path)
            continue
        earlier = manifests.get(own_name)
        for other in earlier.ids if earlier and not is_dry else ():
            if other not in own.ids:
                identity.add_alias(context, project_id, other)
        repository.update(synced_projects.manifest_file(own_name, own, earlier))
        is_known, manifests = name in manifests, {**manifests, own_name: earlier or own}
        # Undoing a first sync or a relink must delete nothing elsewhere, so it discards the base.
        place = f"{name} {undone[path]}" if path in undone else name
        folders = [path] if path in state.places else former_memory_dirs(project, project_id)
        pasts = (one for one in folders if is_known and state.places.get(one) == place)
        prefix = f"projects/{name}/memory/"
        yield _Known(project, path, prefix, place, next(pasts, ""))
