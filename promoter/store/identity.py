"""Each project's id, with the paths, remotes and root commits by which it is recognised.

`ids` are the other ids under which it has stored things, and `former_paths` the folders from
which it was relinked. `folders` are numbers that a folder keeps when it is renamed."""

from __future__ import annotations

import os
from functools import lru_cache

from promoter import disk, git
from promoter.context import Context
from promoter.store import relinks

TYPE_CHECKING = False
if TYPE_CHECKING:
    Aliases = dict[str, list[str]]

_ALIASES = ("paths", "remotes", "root_commits")
_OPTIONAL = ("ids", "former_paths", "folders")


def registered(context: Context) -> dict[str, Aliases]:
    """By id, with the projects that `relink` joined as one, under the earlier id. Not to change."""
    relinked = disk.read_text(relinks.path_in(context.state_dir))
    return _with_relinks(disk.read_text(_path(context)), relinked)


# A run over all projects asks for this several times for each of them.
@lru_cache(maxsize=1)
def _with_relinks(stored: str, relinked: str) -> dict[str, Aliases]:
    known = _parsed(stored)
    for old_path, old_id, new_path, new_id in relinks.recorded(relinked):
        old = known.setdefault(_main_id(known, old_id), _blank())
        if _main_id(known, old_id) != _main_id(known, new_id):
            # Whatever is put at the old path next is another project.
            old["paths"] = [path for path in old["paths"] if path != old_path]
        _join(known, old_id, new_id)
        old["former_paths"] = [p for p in (*old["former_paths"], old_path) if p != new_path]
    return known


def _stored(context: Context) -> dict[str, Aliases]:
    return _parsed(disk.read_text(_path(context)))


def _parsed(text: str) -> dict[str, Aliases]:
    """A record that is not as we write it is passed over."""
    return {
        project_id: {
            name: [str(alias) for alias in record[name]]
            if isinstance(record.get(name), list)
            else []
            for name in (*_ALIASES, *_OPTIONAL)
        }
        for project_id, record in disk.json_object(text).items()
        if isinstance(record, dict) and all(isinstance(record.get(n), list) for n in _ALIASES)
    }


def id_of(context: Context, root: str) -> str:
    """Writes nothing. A project that has stored nothing yet goes by its path."""
    known = registered(context)
    return _by_path(known, root) or _by_repository(context, known, root) or ascii(root)


def id_at(context: Context, root: str) -> str:
    """Of the project that stored something from this folder, which may be gone; else empty."""
    return _by_path(registered(context), root)


def former_paths(context: Context, project_id: str) -> list[str]:
    return registered(context).get(project_id, _blank())["former_paths"]


def relinked_paths(context: Context) -> set[str]:
    """The former paths of every project."""
    return {path for aliases in registered(context).values() for path in aliases["former_paths"]}


def folder_number(root: str) -> str:
    return "".join(str(number) for number in disk.stamp(root)[-1:])


def all_ids(context: Context, project_id: str) -> list[str]:
    """Every id of the project that goes by this one, its main id first."""
    known = registered(context)
    main = _main_id(known, project_id)
    return [main, *known[main]["ids"]] if main in known else [project_id]


def add_alias(context: Context, project_id: str, other_id: str) -> None:
    """From now on what was stored under `other_id` belongs to this project too."""
    if other_id in all_ids(context, project_id):
        return
    from promoter.store.lock import locked

    with locked(context.state_dir, "projects.lock"):
        known = _stored(context)
        _join(known, project_id, other_id)
        _save(context, known)


def add_repository(
    context: Context, project_id: str, remotes: list[str], commits: list[str]
) -> None:
    """For a project that is not checked out here, so that a clone elsewhere is recognised."""
    from promoter.store.lock import locked

    with locked(context.state_dir, "projects.lock"):
        known = _stored(context)
        aliases = known.setdefault(project_id, _blank())
        for name, more in (("remotes", remotes), ("root_commits", commits)):
            aliases[name] = list(dict.fromkeys([*aliases[name], *more]))
        _save(context, known)


def id_for_writing(context: Context, root: str) -> str:
    return _by_path(registered(context), root) or register(context, root)


def register(context: Context, root: str) -> str:
    """Gives the project an id if it has none, and notes what it is known by today."""
    known, remote = registered(context), git.main_remote(root)
    project_id = _by_path(known, root)
    aliases = known.get(project_id)
    is_current = aliases and (not remote or remote in aliases["remotes"])
    has_commit = aliases and aliases["root_commits"]
    if is_current and (has_commit or not (remote or git.branch(root, context.variables))):
        return project_id
    from promoter.store.lock import locked

    first = git.first_commit(root, context.variables)
    with locked(context.state_dir, "projects.lock"):
        known, stored = registered(context), _stored(context)
        project_id = _by_path(known, root) or _same_repository(known, remote, first)
        project_id = project_id or os.urandom(8).hex()
        # In the folder's own record, so that undoing a relink leaves nothing in the other's.
        ids = (name for name in stored if _main_id(known, name) == project_id)
        own = next((name for name in ids if root in stored[name]["paths"]), project_id)
        aliases = stored.setdefault(own, _blank())
        today = (root, remote, first.commit, folder_number(root))
        for name, alias in zip((*_ALIASES, "folders"), today):
            aliases[name] += [alias] if alias and alias not in aliases[name] else []
        _save(context, stored)
    return project_id


def _blank() -> Aliases:
    return {name: [] for name in (*_ALIASES, *_OPTIONAL)}


def _main_id(known: dict[str, Aliases], project_id: str) -> str:
    return next((name for name, one in known.items() if project_id in one["ids"]), project_id)


def _join(known: dict[str, Aliases], project_id: str, other_id: str) -> None:
    project_id, other_id = _main_id(known, project_id), _main_id(known, other_id)
    if project_id != other_id:
        aliases, other = known.setdefault(project_id, _blank()), known.pop(other_id, _blank())
        other["ids"].append(other_id)
        for name in aliases:
            aliases[name] = list(dict.fromkeys([*aliases[name], *other[name]]))


def _by_path(known: dict[str, Aliases], root: str) -> str:
    return next((name for name, aliases in known.items() if root in aliases["paths"]), "")


def _by_repository(context: Context, known: dict[str, Aliases], root: str) -> str:
    remote = git.main_remote(root) if known else ""
    if not any(remote in aliases["remotes"] for aliases in known.values()):
        return ""
    return _same_repository(known, remote, git.first_commit(root, context.variables))


def _same_repository(known: dict[str, Aliases], remote: str, first: git.FirstCommit) -> str:
    commits = {name: one["root_commits"] for name, one in known.items() if remote in one["remotes"]}
    return matching(known, remote, first.commit) or only_one_by_remote(commits, first)


def only_one_by_remote(commits: dict[str, list[str]], first: git.FirstCommit) -> str:
    """Where either side's first commit is unknown, the remote decides, if it fits one project.

    `commits` has the first commits of each project that has this clone's remote.
    """
    possible = [name for name, known in commits.items() if first.why_unknown or not known]
    return possible[0] if len(possible) == 1 else ""


def matching(known: dict[str, Aliases], remote: str, commit: str) -> str:
    """A fork shares the root commit, and a reused name the remote, so both must agree."""
    for project_id, aliases in known.items():
        if remote in aliases["remotes"] and commit in aliases["root_commits"]:
            return project_id
    return ""


def _save(context: Context, known: dict[str, Aliases]) -> None:
    import json

    from promoter.store import files

    files.write_private(_path(context), json.dumps(known, indent=1).encode())


def _path(context: Context) -> str:
    return os.path.join(context.state_dir, "projects.json")
