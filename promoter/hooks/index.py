"""The hooks' index: rebuilt by the one reader whenever a file behind it has changed."""

from __future__ import annotations

import os

from promoter import disk, git
from promoter.hosts.claude_code import journal_places
from promoter.hosts.claude_code.project import Project
from promoter.store import accepted_guards, cache
from promoter.store.settings import settings_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def fixes(project: Project, settings: dict[str, Any]) -> dict[str, Any]:
    name, stamp = f"fixes {project.directory}", _stamp(project, settings, ("errors",))
    index: dict[str, Any] | None = cache.load(project.context, name, stamp, uses_upper_layers=False)
    if not index or any(disk.stamp(path) != was for path, was in index["repository"].items()):
        from promoter.hooks.fix_index import fix_index

        index = fix_index(project)
        cache.save(project.context, name, stamp, index, uses_upper_layers=False)
    return index


def start(project: Project, settings: dict[str, Any]) -> dict[str, Any]:
    def build() -> dict[str, Any]:
        from promoter.hooks.start_index import start_index
        from promoter.hosts.claude_code.loaded_text import paths_that_matter

        loaded = {path: disk.stamp(path) for path in paths_that_matter(project)}
        learns = settings["learn_from_conversations"]
        return {**start_index(project), "loaded": loaded, "learns": learns}

    history = os.path.join(project.state_dir, "history.db")
    files = [disk.stamp(path) for path in (project.memory_md, project.claude_md, history)]
    stamp = (
        _stamp(project, settings, ("errors", "learnings")),
        files,
        _recurring(project),
        git.head_stamp(project.tree),
        project.memory_is_on,
        project.loads_nothing,
    )
    name = f"start {project.directory}"
    index: dict[str, Any] | None = cache.load(project.context, name, stamp)
    if not index or any(disk.stamp(path) != was for path, was in index["loaded"].items()):
        index = build()
        cache.save(project.context, name, stamp, index)
    return index


def _recurring(project: Project) -> object:
    """A failure that was seen only once changes nothing at start-up."""

    def work_out() -> dict[str, int]:
        from contextlib import closing

        from promoter.store import identity
        from promoter.store.failures import Failures

        with closing(Failures(project.context)) as failures:
            return failures.recurring(identity.id_of(project.context, project.root))

    stamp = disk.stamp(os.path.join(project.state_dir, "failures.db"))
    name = f"recurring {project.root}"
    return cache.remembered(project.context, name, stamp, work_out) if stamp else {}


def guards(project: Project) -> list[dict[str, Any]]:
    """The guards that run here."""
    files = (accepted_guards.path_in(project.state_dir), settings_path(project.state_dir))
    stamp = [*map(disk.stamp, files), _notes(project, ("errors", "learnings", "guards"))]
    name = f"guards {project.directory}"
    index = cache.load(project.context, name, stamp, uses_upper_layers=False)
    if not index or any(disk.stamp(path) != was for path, was in index["theirs"].items()):
        from promoter.hooks.guard_index import guard_index

        index = guard_index(project)
        cache.save(project.context, name, stamp, index, uses_upper_layers=False)
    running: list[dict[str, Any]] = index["guards"]
    return running


def _stamp(project: Project, settings: dict[str, Any], note_folders: tuple[str, ...]) -> object:
    names = [kind["file"] for kind in settings["vocabulary"]["kinds"].values()]
    paths = [
        *journal_places.find_journals(project, names),
        settings_path(project.state_dir),
    ]
    notes = _notes(project, note_folders)
    return project.context.clock.today(), [(path, disk.stamp(path)) for path in paths], notes


def _notes(project: Project, note_folders: tuple[str, ...]) -> object:
    """Each note counts, since a folder does not change when a file in it is edited in place."""
    homes = (project.memory_dir, project.context.global_notes_dir)
    folders = [os.path.join(home, folder) for home in homes for folder in note_folders]
    return [disk.stamp(f"{folder}{os.sep}{n}") for folder in folders for n in disk.names(folder)]
