"""Recovers the memory that a moved or renamed project left under its earlier path: lessons,
journals and Claude's own notes, with their history and counts. It merges with what is here, leaves
the old files where they are, and `undo` takes it back.

  promote-memory relink ~/code/old-name --dry-run"""

from __future__ import annotations

import os
from typing import Annotated, NamedTuple

from promoter import disk
from promoter.context import Context
from promoter.editing.changeset import Changeset
from promoter.exchange.folder import Texts, changed_names, read_folder, write_folder
from promoter.exchange.merging import merged
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal
from promoter.store import identity, relinks
from promoter.store.history import storable
from promoter.store.plan import Event, Plan
from promoter.store.sync_state import SyncState
from promoter.store.writer import carry_out
from promoter.text.document import digest, line_ending
from promoter.verbs.shared.changes import Changes, changes_as_text, changes_of, preview_as_text
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.projects import memory_dir_once_of
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    old_path: Annotated[str, Word("where the project's folder was", "OLD_PATH")]
    dry_run: Annotated[bool, Flag("show what would be copied, and write nothing")] = False


class Result(Changes):
    dry_run: bool


def run(context: Context, project: Project, request: Request) -> Result:
    given = os.path.normpath(context.absolute(request.old_path))
    # A link may have been left at the old place, and the host goes by real paths.
    real = os.path.join(os.path.realpath(os.path.dirname(given)), os.path.basename(given))
    old_root = given if disk.names(memory_dir_once_of(project, given)) else real
    if old_root == project.root:
        raise Refusal(f"{old_root} is this project", "Give the path that it had before the move.")

    def make_plan() -> Plan:
        return _plan(Workspace(project), old_root)

    plan = carry_out(project, make_plan)
    return {**changes_of(plan), "dry_run": request.dry_run}


def as_text(result: Result) -> str:
    return preview_as_text("relink", result) if result["dry_run"] else changes_as_text(result)


def _plan(workspace: Workspace, old_root: str) -> Plan:
    project, changes = workspace.project, Changeset(workspace)
    if old_root in workspace.former_paths:
        return Plan("relink", messages=(f"{old_root} is relinked already; nothing changed.",))
    old_id, folder = (
        identity.id_at(project.context, old_root),
        memory_dir_once_of(project, old_root),
    )
    if not (old_id or disk.names(folder)):
        hint = "Give the folder's earlier path. `promote-memory status --all` lists the known ones."
        raise Refusal(f"No memory is kept for {old_root}", hint, "not_found")
    changes.messages.append(f"Relinked {old_root} to {project.root}.")
    is_one_folder = os.path.realpath(folder) == os.path.realpath(project.memory_dir)
    is_return = project.root in identity.former_paths(project.context, old_id)
    brought = {} if is_one_folder else _bring(changes, folder, is_return)
    path, new_id = relinks.path_in(project.state_dir), workspace.project_id
    line = relinks.line(old_root, old_id or new_id, project.root, new_id, brought)
    changes.rewrite(path, changes.text(path) + line)
    changes.events.append(Event(storable(old_root), "relinked", f"to {storable(project.root)}"))
    return changes.plan("relink")._replace(is_arrival=True)


def _bring(changes: Changeset, folder: str, is_return: bool) -> dict[str, str]:
    """Returns the digest of each file that it brought."""
    workspace, memory_dir = changes.workspace, changes.workspace.project.memory_dir
    old, left = read_folder(workspace.files, folder)
    here, unread = read_folder(workspace.files, memory_dir)
    left.update({name: f"here, {unread[name]}" for name in old.keys() & unread.keys()})
    project = workspace.project
    base = _base_on_return(project, folder, here) if is_return else _synced_base(project, folder)
    texts = merged(base, old, here, workspace)
    after = {
        name: _with_line_endings_of(here.get(name, ""), text)
        for name, text in texts.items()
        if name not in unread
    }
    left.update(write_folder(changes, memory_dir, here, after))
    changes.messages += [
        *(f"Brought {name}" for name in changed_names(here, after) if name not in left),
        *(f"Not copied: {name} ({reason})" for name, reason in sorted(left.items())),
        f"The old files stay in {folder} until you remove them.",
    ]
    return {name: digest(text) for name, text in old.items() if name not in left}


def _with_line_endings_of(present: str, text: str) -> str:
    """A file that is here keeps its line endings."""
    if "\n" not in present or line_ending(present) == line_ending(text):
        return text
    return text.replace("\r\n", "\n").replace("\n", line_ending(present))


def _base_on_return(project: Project, folder: str, here: Texts) -> Texts:
    """A file that is as it was when the project left this path is an earlier state of the other."""
    synced = [
        one for one in SyncState(project.state_dir).places if one in (folder, project.memory_dir)
    ]
    base = _synced_base(project, folder) if synced == [folder, project.memory_dir] else {}
    lines = disk.read_text(relinks.path_in(project.state_dir))
    brought = relinks.last_brought_from(project.root, lines)
    return {
        **{name: text for name, text in here.items() if digest(text) == brought.get(name)},
        **base,
    }


def _synced_base(project: Project, folder: str) -> Texts:
    """If sync has filled this folder since the move, the old one is an earlier state of it."""
    state = SyncState(project.state_dir)
    is_one_place = state.places.get(folder, "") == state.places.get(project.memory_dir)
    return state.base(folder) if is_one_place else {}
