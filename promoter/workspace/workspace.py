"""Everything that a plan is made from. Each file is read once, and only when it is needed."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property

from promoter import clock, disk, git
from promoter.hosts.claude_code import journal_places
from promoter.hosts.claude_code.project import Project
from promoter.journal.entry import NATIVE, Entry, Notice
from promoter.journal.vocabulary import Vocabulary
from promoter.lessons.lesson import GLOBAL, PROJECT, Lesson
from promoter.lessons.note import OtherNote
from promoter.refusal import Refusal
from promoter.rules.groups import Group, Member, gather
from promoter.store.failures import Failures
from promoter.store.history import History
from promoter.store.plan import Hold
from promoter.store.settings import load_settings
from promoter.text.document import Document, decode
from promoter.workspace.parse_cache import load_journal, load_notes, note_paths


class Workspace:
    """`files` names the only journals to read; without it, they are looked for."""

    def __init__(self, project: Project, files: Sequence[str] = ()) -> None:
        self.project, self.files = project, [os.path.abspath(file) for file in files]
        self.today = clock.today()
        self.settings = load_settings(project.state_dir)
        self.vocabulary = Vocabulary(self.settings["vocabulary"])
        self.kinds = self.vocabulary.kinds
        self.global_home = os.path.join(project.state_dir, "notes")
        self.team_file = os.path.normpath(os.path.join(project.tree, self.settings["team_file"]))
        self.notices: list[Notice] = []
        self._data: dict[str, bytes | None] = {}
        self._documents: dict[str, Document | None] = {}
        self._members: dict[str, list[Member]] = {}

    def data(self, path: str) -> bytes | None:
        if path not in self._data:
            self._data[path] = disk.read(path)
        return self._data[path]

    def document(self, path: str) -> Document | None:
        if path not in self._documents:
            data = self.data(path)
            self._documents[path] = None if data is None else decode(data)
        return self._documents[path]

    def text(self, path: str) -> str:
        document = self.document(path)
        return document.text if document else ""

    def target_path(self, target: str, place: str = "") -> str:
        if target == PROJECT:
            return os.path.join(place or self.project.memory_dir, "MEMORY.md")
        if target == GLOBAL:
            return self.project.claude_md
        return os.path.normpath(os.path.join(self.project.tree, place)) if place else self.team_file

    def leads_outside(self, path: str) -> bool:
        """A cloned repository must not reach the user's other files through a symlink."""
        tree = self.project.tree
        is_the_users = disk.is_inside(path, self.project.config) or disk.is_inside(
            os.path.realpath(os.path.dirname(path)), os.path.realpath(self.project.config)
        )
        is_in_tree = disk.is_inside(path, tree) and not is_the_users
        return is_in_tree and not disk.is_inside(os.path.realpath(path), tree)

    @cached_property
    def journals(self) -> list[str]:
        for file in self.files:
            if not os.path.exists(file):
                raise Refusal(f"There is no journal at {file}", "Check the path after --from.")
        names = [kind.file for kind in self.kinds.values()]
        found: dict[str, str] = {}
        for path in self.files or journal_places.find_journals(self.project, names):
            real = os.path.realpath(path)
            if real not in found and not self.files and self.leads_outside(path):
                self.notices.append(Notice(path, 1, "not read: it links outside the repository"))
            else:
                found.setdefault(real, path)
        return list(found.values())

    @cached_property
    def promotable_journals(self) -> list[str]:
        promotable = {kind.file for kind in self.kinds.values() if kind.promote}
        others = {kind.file for kind in self.kinds.values()} - promotable
        return [p for p in self.journals if self.files or os.path.basename(p).lower() not in others]

    def members_of(self, path: str) -> list[Member]:
        if path not in self._members:
            self._members[path] = self._load(path)
        return self._members[path]

    @cached_property
    def members(self) -> list[Member]:
        return [member for path in self.promotable_journals for member in self.members_of(path)]

    @cached_property
    def entries(self) -> list[Entry]:
        """Of every kind."""
        return [member.entry for path in self.journals for member in self.members_of(path)]

    @cached_property
    def _notes(self) -> tuple[list[Lesson], list[OtherNote]]:
        lessons, others = [], []
        for home in (self.project.memory_dir, self.global_home):
            ours, foreign, notices = load_notes(note_paths(home))
            lessons += ours
            others += foreign
            self.notices += notices
        return lessons, others

    @property
    def lessons(self) -> list[Lesson]:
        """This project's and the global ones, live or retired."""
        return self._notes[0]

    @cached_property
    def other_notes(self) -> dict[str, OtherNote]:
        return {note.path: note for note in self._notes[1]}

    def groups(self) -> list[Group]:
        return gather(self.members, self.lessons, self.kinds, self.project.root)

    @cached_property
    def holds(self) -> dict[str, Hold]:
        with closing(History(self.project.state_dir)) as history:
            self._report_damage(history.path, history.damage)
            return history.holds(self.project.root)

    @cached_property
    def recurring(self) -> dict[str, int]:
        with closing(Failures(self.project.state_dir)) as failures:
            self._report_damage(failures.path, failures.damage)
            return failures.recurring(self.project.root)

    def is_stranded(self, entry: Entry) -> bool:
        """The older plugin promoted it into a directory that Claude Code never loads."""
        in_older_dir = os.path.dirname(entry.file) in self.project.older_memory_dirs()
        return entry.status == "promoted" and in_older_dir

    def _report_damage(self, path: str, damage: str) -> None:
        if damage:
            self.notices.append(Notice(path, 1, damage))

    def _load(self, path: str) -> list[Member]:
        real, folder = os.path.realpath(path), os.path.realpath(os.path.dirname(path))
        homes = [self.project.memory_dir, *self.project.older_memory_dirs()]
        home = next((i for i, home in enumerate(homes) if os.path.realpath(home) == folder), None)
        in_tree = disk.is_inside(real, self.project.tree)
        if home is not None:
            identity = f"{'older' if home else 'memory'}:{os.path.basename(path)}"
        else:
            identity = os.path.relpath(real, self.project.tree) if in_tree else real
        rows, notices = load_journal(path, self.data(path) or b"", identity, self.vocabulary)
        if home is not None and not re.fullmatch(
            r"(?i)(errors|learnings)\.md", os.path.basename(path)
        ):
            # Claude keeps topic files here too, and may well call one decisions.md.
            is_ours = bool(self.files) or any(entry.dialect == NATIVE for entry, _ in rows)
            rows = [row for row in rows if self.files or row[0].dialect == NATIVE]
            notices = notices if is_ours else []
        self.notices += notices
        is_foreign = any(entry.dialect != NATIVE for entry, _ in rows)
        may_be_shared = is_foreign if home is None else in_tree
        is_shared = may_be_shared and git.is_tracked(real)
        is_writable = not self.leads_outside(path)
        may_mark = is_writable and (not is_shared or self.settings["mark_tracked_journals"])
        is_private = home is not None and not is_shared
        return [
            Member(
                entry,
                gist,
                identity,
                is_private,
                may_mark or (is_writable and entry.dialect == NATIVE),
            )
            for entry, gist in rows
        ]
