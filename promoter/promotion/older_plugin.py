"""What the older, prompt-only plugin has promoted, which must not be written again."""

from __future__ import annotations

from promoter.editing.changeset import Changeset
from promoter.hosts.claude_code.names import MEMORY_FILE, USER_FILE
from promoter.lessons.lesson import GLOBAL, PROJECT
from promoter.rules import coverage
from promoter.rules.groups import Member


class OlderLessons:
    def __init__(self, changes: Changeset) -> None:
        self._workspace, self._memory = changes.workspace, changes.lines.target(PROJECT)
        self._sections = coverage.older_sections(changes.lines.target(GLOBAL))
        self._our_links = {one.link for one in changes.lessons.values() if one.target != GLOBAL}

    def target_with(self, member: Member) -> str:
        """The name of the target that already has this entry's lesson, if one does."""
        if self._sections and coverage.is_in_older_section(member.gist, self._sections):
            return USER_FILE
        link = self._link(member) if self._memory.document.text else ""
        if not link or link in self._our_links or link not in self._memory.document.text:
            return ""
        lines = " ".join(line for line in self._memory.lines if link in line)
        return MEMORY_FILE if coverage.is_about(member.gist, lines) or self.note_of(member) else ""

    def note_of(self, member: Member) -> str:
        """The path of its note for this entry. If nothing links to it, a lesson takes it over."""
        path = coverage.note_path(self._workspace.project.memory_dir, self._link(member))
        note = self._workspace.other_notes.get(path)
        return path if note and coverage.is_about(member.gist, f"{note.name} {note.body}") else ""

    def _link(self, member: Member) -> str:
        return coverage.note_link(member.entry, self._workspace.kinds[member.entry.kind])
