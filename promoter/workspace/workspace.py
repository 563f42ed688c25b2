"""Everything that a plan is made from. Each file is read once, and only when it is needed."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from promoter import disk, git
from promoter.hosts.claude_code import journal_places
from promoter.hosts.claude_code.loaded_text import LoadedText
from promoter.hosts.claude_code.project import Project
from promoter.journal.entry import NATIVE, Entry, Notice
from promoter.journal.vocabulary import Vocabulary
from promoter.lessons.lesson import Lesson
from promoter.lessons.note import OtherNote
from promoter.refusal import Refusal
from promoter.rules.groups import Group, Member, gather
from promoter.store import identity
from promoter.store.failures import Failures
from promoter.store.history import History
from promoter.store.offers import Offer, OfferKind
from promoter.store.plan import Hold
from promoter.store.settings import project_settings
from promoter.workspace.files import ProjectFiles
from promoter.workspace.lesson_lines import LessonLines
from promoter.workspace.parse_cache import Notes, load_journal, load_notes, note_paths

if TYPE_CHECKING:
    from promoter.hosts.claude_code.transcript_files import Transcript


class _State(NamedTuple):
    holds: dict[str, Hold]
    recurring: dict[str, int]
    damage: list[Notice]


class _Journal(NamedTuple):
    members: list[Member]
    notices: list[Notice]


class Workspace:
    """`named_journals` are the only ones to read; without any, they are looked for."""

    def __init__(
        self,
        project: Project,
        named_journals: Sequence[str] = (),
        files: ProjectFiles | None = None,
    ) -> None:
        self.project, self.context = project, project.context
        self.named_journals = [self.context.absolute(file) for file in named_journals]
        self.today = self.context.clock.today()
        self.settings = project_settings(self.context, project.root)
        self.vocabulary = Vocabulary(self.settings["vocabulary"])
        self.kinds = self.vocabulary.kinds
        self.global_home = self.context.global_notes_dir
        self.files = files or ProjectFiles(project, self.settings["team_file"])
        self._journals: dict[str, _Journal] = {}

    @cached_property
    def project_id(self) -> str:
        return identity.id_of(self.context, self.project.root)

    @cached_property
    def project_ids(self) -> list[str]:
        return identity.all_ids(self.context, self.project_id)

    @cached_property
    def former_paths(self) -> list[str]:
        return identity.former_paths(self.context, self.project_id)

    @cached_property
    def transcripts(self) -> list[Transcript]:
        from promoter.hosts.claude_code.transcript_files import find_transcripts

        return find_transcripts(self.project)

    @cached_property
    def branch(self) -> str:
        if checkout := self.context.checkout:
            return checkout["branch"]
        return git.branch(self.project.tree, self.context.variables)

    def commit(self) -> str:
        if checkout := self.context.checkout:
            return checkout["commit"]
        return git.commit(self.project.tree, self.context.variables)

    def is_from_here(self, lesson: Lesson) -> bool:
        """Another clone of the project has journals of its own, while a move takes them along."""
        if lesson.project == self.project.root or lesson.project in self.former_paths:
            return True
        return lesson.project_id in self.project_ids and not os.path.isdir(lesson.project)

    @property
    def journals(self) -> list[str]:
        return self._found_journals[0]

    @cached_property
    def promotable_journals(self) -> list[str]:
        promotable = {kind.file for kind in self.kinds.values() if kind.promote}
        others = {kind.file for kind in self.kinds.values()} - promotable
        found = (path for path in self.journals if os.path.basename(path).lower() not in others)
        return self.journals if self.named_journals else list(found)

    def journal_identity(self, path: str) -> str:
        """The same on every machine and in every worktree. Handles derive from it."""
        if (home := self._home_of(path)) is not None:
            return f"{'older' if home else 'memory'}:{os.path.basename(path)}"
        real, tree = os.path.realpath(path), self.project.tree
        relative = os.path.relpath(real, tree) if disk.is_inside(real, tree) else real
        return relative.replace(os.sep, "/")

    def members_of(self, path: str) -> list[Member]:
        return self._journal(path).members

    @cached_property
    def members(self) -> list[Member]:
        return [member for path in self.promotable_journals for member in self.members_of(path)]

    @cached_property
    def entries(self) -> list[Entry]:
        """Of every kind."""
        return [member.entry for path in self.journals for member in self.members_of(path)]

    @cached_property
    def lessons(self) -> list[Lesson]:
        """This project's and the global ones, live or retired."""
        return [lesson for notes in self._notes for lesson in notes.lessons]

    @cached_property
    def live_lessons(self) -> list[Lesson]:
        return [lesson for lesson in self.lessons if not lesson.retired]

    @cached_property
    def lines(self) -> LessonLines:
        by_id: dict[str, Lesson] = {}
        for lesson in self.lessons:
            by_id.setdefault(lesson.id, lesson)
        return LessonLines(self.files, by_id)

    @property
    def loaded(self) -> LoadedText:
        return self.files.loaded

    @cached_property
    def other_notes(self) -> dict[str, OtherNote]:
        return {note.path: note for notes in self._notes for note in notes.others}

    def groups(self) -> list[Group]:
        return gather(self.members, self.lessons, self.kinds, self.is_from_here)

    @property
    def holds(self) -> dict[str, Hold]:
        return self._state.holds

    @property
    def recurring(self) -> dict[str, int]:
        return self._state.recurring

    def offers(self, kind: OfferKind, only: str = "") -> list[Offer]:
        """What earlier runs proposed, decided or not; with `only`, for the item of that id."""
        return [one for one in self._offers if one.kind == kind and only in ("", one.id)]

    def warnings(self, journals: Sequence[str]) -> list[Notice]:
        """What was not understood in these journals, in the notes and in the state."""
        return [
            *self._found_journals[1],
            *(notice for path in journals for notice in self._journal(path).notices),
            *(notice for notes in self._notes for notice in notes.notices),
            *self._state.damage,
        ]

    def is_stranded(self, entry: Entry) -> bool:
        """The older plugin promoted it into a directory that Claude Code never loads."""
        in_older_dir = os.path.dirname(entry.file) in self.project.older_memory_dirs()
        return entry.status == "promoted" and in_older_dir

    @cached_property
    def _found_journals(self) -> tuple[list[str], list[Notice]]:
        for file in self.named_journals:
            if not os.path.exists(file):
                hint = "Check the path after --from."
                raise Refusal(f"There is no journal at {file}", hint, "not_found")
        names = [kind.file for kind in self.kinds.values()]
        found: dict[str, str] = {}
        notices = []
        paths = self.named_journals or journal_places.find_journals(self.project, names)
        for path in (*paths, *self.files.pending):
            real = os.path.realpath(path)
            if real not in found and not self.named_journals and self.files.leads_outside(path):
                notices.append(Notice(path, 1, "not read: it links outside the repository"))
            else:
                found.setdefault(real, path)
        return list(found.values()), notices

    @cached_property
    def _notes(self) -> list[Notes]:
        homes = (self.project.memory_dir, self.global_home)
        return [load_notes(self.context, note_paths(home)) for home in homes]

    @cached_property
    def _state(self) -> _State:
        with closing(History(self.context)) as history, closing(Failures(self.context)) as failures:
            damage = [Notice(one.path, 1, one.damage) for one in (history, failures) if one.damage]
            return _State(
                history.holds(self.project_id), failures.recurring(self.project_id), damage
            )

    @cached_property
    def _offers(self) -> list[Offer]:
        with closing(History(self.context)) as history:
            return history.offers(self.project_id)

    def _journal(self, path: str) -> _Journal:
        if path not in self._journals:
            self._journals[path] = self._load(path)
        return self._journals[path]

    def _home_of(self, path: str) -> int | None:
        """0 for the memory directory, and more for an older one."""
        folder = os.path.realpath(os.path.dirname(path))
        homes = [self.project.memory_dir, *self.project.older_memory_dirs()]
        return next((i for i, home in enumerate(homes) if os.path.realpath(home) == folder), None)

    def _load(self, path: str) -> _Journal:
        real, home, name = os.path.realpath(path), self._home_of(path), self.journal_identity(path)
        in_tree = disk.is_inside(real, self.project.tree)
        data = self.files.data(path) or b""
        rows, notices = load_journal(self.context, path, data, name, self.vocabulary)
        is_usual = os.path.basename(path).lower() in ("errors.md", "learnings.md")
        if home is not None and not (is_usual or self.named_journals):
            # Claude keeps topic files here too, and may well call one decisions.md.
            rows = [row for row in rows if row[0].dialect == NATIVE]
            notices = notices if rows else []
        is_foreign = any(entry.dialect != NATIVE for entry, _ in rows)
        may_be_shared = is_foreign if home is None else in_tree
        is_shared = may_be_shared and git.is_tracked(real, self.context.variables)
        is_writable = not self.files.leads_outside(path)
        may_mark = is_writable and (not is_shared or self.settings["mark_tracked_journals"])
        is_private = home is not None and not is_shared
        members = [
            Member(
                entry, gist, name, is_private, may_mark or (is_writable and entry.dialect == NATIVE)
            )
            for entry, gist in rows
        ]
        return _Journal(members, notices)
