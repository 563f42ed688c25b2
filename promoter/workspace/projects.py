"""Every project that this Claude configuration knows."""

from __future__ import annotations

import os
from contextlib import closing
from typing import NamedTuple

from promoter import disk, git
from promoter.context import Context
from promoter.hosts.claude_code import transcript_files
from promoter.hosts.claude_code.names import FEEDBACK
from promoter.hosts.claude_code.project import Project, directory_key
from promoter.lessons.lesson import Lesson
from promoter.lessons.note import OtherNote
from promoter.store import identity
from promoter.store.history import History
from promoter.workspace.parse_cache import load_notes, markdown_in, note_paths


class Known(NamedTuple):
    """`root` is empty when nothing says which folder the memory directory belongs to."""

    memory_dir: str
    root: str
    lessons: list[Lesson]
    feedback: list[OtherNote]

    @property
    def name(self) -> str:
        return self.root or os.path.basename(os.path.dirname(self.memory_dir))

    @property
    def repository(self) -> str:
        """The same for two clones, and for the older plugin's key of the same folder."""
        return (self.root and git.main_remote(self.root)) or directory_key(self.name)

    def opened(self, context: Context) -> Project | None:
        """None if its folder is gone, or now has another memory directory."""
        project = Project(context, self.root) if os.path.isdir(self.root) else None
        return project if project and project.memory_dir == self.memory_dir else None


def known_projects(current: Project) -> list[Known]:
    with closing(History(current.context)) as history:
        roots = {**history.projects(), current.memory_dir: current.root}
    usual = map(current.memory_dir_of, disk.names(current.projects_dir))
    found = []
    for folder in dict.fromkeys([current.memory_dir, *roots, *usual]):
        if folder == current.memory_dir or disk.names(folder):
            lessons, others, _ = load_notes(
                current.context, [*markdown_in(folder), *note_paths(folder)]
            )
            root = (
                roots.get(folder)
                or next((one.project for one in lessons), "")
                or root_from_transcripts(folder)
            )
            feedback = [note for note in others if note.type == FEEDBACK]
            found.append(Known(folder, root, lessons, feedback))
    # What a relink left behind is a copy, and must not count as a second project.
    left = {path for path in identity.relinked_paths(current.context) if not os.path.isdir(path)}
    return [one for one in found if one.root not in left]


def root_from_transcripts(memory_dir: str) -> str:
    for transcript in transcript_files.transcripts_in(os.path.dirname(memory_dir)):
        if directory := transcript_files.starting_directory(transcript.path):
            return git.main_tree(git.work_tree(directory))
    return ""


def memory_dir_once_of(project: Project, old_root: str) -> str:
    with closing(History(project.context)) as history:
        recorded = history.memory_dir_of(old_root)
    return recorded or project.memory_dir_of(directory_key(old_root))


def former_memory_dirs(project: Project, project_id: str) -> list[str]:
    """Those that `relink` brought here from folders that are gone, the latest first."""
    paths = reversed(identity.former_paths(project.context, project_id))
    return [memory_dir_once_of(project, path) for path in paths if not os.path.isdir(path)]
