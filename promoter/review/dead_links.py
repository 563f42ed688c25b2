"""Links and imports that lead nowhere, and where a linked note has gone."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from promoter import disk
from promoter.editing.line_change import LineChange
from promoter.hosts.claude_code.loaded_text import LoadedFile
from promoter.hosts.claude_code.names import NOTE_TYPES
from promoter.lessons.lesson import PROJECT
from promoter.review.finding import TIDY, Command, Finding
from promoter.text.imperative import line_states_a_rule
from promoter.text.inert import link_target
from promoter.text.percent import unquote
from promoter.text.secrets import masked
from promoter.workspace.their_notes import markdown_under
from promoter.workspace.workspace import Workspace

if TYPE_CHECKING:
    from promoter.text.block_extents import Extents

_LINK = r"\]\(<?([^()<>:#\n]{1,200}\.md)>?(?:#[^()\s]*)?(?: \"[^\"]*\")?\)"
_NEAR_NAME = 0.8


class DeadLinks:
    """`findings` are the plain links of MEMORY.md. Every other dead link is `advice`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._index = workspace.lines.target(PROJECT)

    def findings(self) -> Iterator[Finding]:
        return (finding for finding, is_plain in self._in_index() if is_plain)

    def advice(self) -> Iterator[Finding]:
        yield from (finding for finding, is_plain in self._in_index() if not is_plain)
        for one in self._workspace.loaded.files:
            if one.file != self._index.path:
                yield from self._in_instructions(one)
        for file, number, path in self._workspace.loaded.dead_imports:
            message = f"imports {masked(path)}, which does not exist"
            yield Finding("dead_import", None, message, TIDY, file, number)

    def new_places(self) -> set[str]:
        """The notes that dead links were meant for."""
        return {self._new_place(link) for links in self._dead.values() for link in links} - {""}

    @cached_property
    def _dead(self) -> dict[int, list[str]]:
        index, folder = self._index, os.path.dirname(self._index.path)
        rows = (row for row in index.layout.shown if row not in index.layout.fenced)
        dead = {
            row: [link for link in _links(index.lines[row]) if not self._exists(link, folder)]
            for row in rows
        }
        return {row: links for row, links in dead.items() if links}

    def _in_index(self) -> Iterator[tuple[Finding, bool]]:
        index = self._index
        ours = {placement.row for placement in self._workspace.lines.placements(index).values()}
        for row, links in self._dead.items():
            line = index.lines[row].rstrip("\r").lstrip("\ufeff")
            for link in links:
                name = masked(link)
                message = f"MEMORY.md:{row + 1} links to {name}, which does not exist"
                fix, repair = TIDY, None
                if row in ours or re.match(r"errors/|learnings/", link):
                    fix = Command("edit", link, "--restore")
                elif place := self._new_place(link):
                    message += f"; it seems to be {self._link_to(place)} now"
                    repair = LineChange("reword", index.path, row + 1, text=self._relinked(line))
                elif line_states_a_rule(line) or self._holds_more_than_the_link(row):
                    if (words := _unlinked(line, link)) != line:
                        message += "; the repair drops the link and keeps the rule"
                        repair = LineChange("reword", index.path, row + 1, text=words)
                elif len(_links(line)) == 1 and re.match(r"\s*[-*+] \W{0,4}\[", line):
                    message += "; the repair removes the line"
                    repair = LineChange("remove", index.path, row + 1)
                repair = repair if masked(line) == line else None
                finding = Finding("dead_link", name, message, fix, index.path, row + 1, repair)
                yield finding, f"]({link})" in line and " " not in link

    def _holds_more_than_the_link(self, row: int) -> bool:
        """Whether a rule or another link would go with the item."""
        first, *rest = (self._index.lines[one] for one in self._extents.whole(row))
        wrapped = " ".join(self._index.lines[one].strip() for one in self._extents.words(row))
        return bool(rest) and (
            any(map(line_states_a_rule, (wrapped, *rest)))
            or any(_links(line) or masked(line) != line for line in rest)
            or first != self._index.lines[row]
        )

    @cached_property
    def _extents(self) -> Extents:
        from promoter.text.block_extents import Extents

        return Extents(self._index.document.text)

    def _in_instructions(self, loaded: LoadedFile) -> Iterator[Finding]:
        """Links into one missing folder have one cause, and are told once."""
        by_cause: dict[str, list[tuple[int, str]]] = {}
        for number, line in loaded.lines.items():
            for link in _links(line) if number not in loaded.fenced else ():
                if not self._exists_near(loaded.file, link):
                    folder = os.path.dirname(link)
                    is_gone = not self._exists_near(loaded.file, folder or ".")
                    by_cause.setdefault(folder if is_gone else link, []).append((number, link))
        for missing, ((number, link), *others) in by_cause.items():
            message = f"links to {link}, which does not exist"
            if others:
                message = f"{len(others) + 1} links lead to {missing}, which does not exist"
            yield Finding("dead_link", None, masked(message), TIDY, loaded.file, number)

    def _relinked(self, line: str) -> str:
        def relink(match: re.Match[str]) -> str:
            is_dead = not self._exists(match[1], os.path.dirname(self._index.path))
            place = is_dead and self._new_place(match[1])
            return match[0].replace(match[1], self._link_to(place), 1) if place else match[0]

        return re.sub(_LINK, relink, line)

    def _link_to(self, path: str) -> str:
        folder = os.path.dirname(self._index.path)
        return link_target(os.path.relpath(path, folder) if disk.is_inside(path, folder) else path)

    def _new_place(self, link: str) -> str:
        """The one note of the same name, or else the one with the nearest name.

        A note that the index links already is another note, and not this one moved.
        """
        from difflib import get_close_matches

        project, name = self._workspace.project, os.path.basename(unquote(link))
        same = [path for path in self._notes if os.path.basename(path) == name]
        if same:
            return same[0] if len(same) == 1 else ""
        for folder in (project.tree, project.config, os.path.join(project.config, "memory")):
            path = self._workspace.context.absolute(unquote(link), folder)
            if self._exists(link, folder) and path not in self._linked:
                return path
        # Another date or number is another note, however alike the names are.
        unlinked = {
            _bare_name(other): path
            for path in self._notes
            if re.findall(r"\d+", other := os.path.basename(path)) == re.findall(r"\d+", name)
            and other not in self._index.document.text
        }
        nearest = get_close_matches(_bare_name(name), unlinked, 1, _NEAR_NAME)
        return unlinked[nearest[0]] if nearest else ""

    @cached_property
    def _notes(self) -> list[str]:
        paths = markdown_under(self._workspace.project.memory_dir)
        return [path for path in paths if path != self._index.path and path not in self._linked]

    @cached_property
    def _linked(self) -> set[str]:
        absolute, folder = self._workspace.context.absolute, os.path.dirname(self._index.path)
        links = (link for line in self._index.lines for link in _links(line))
        return {os.path.normpath(absolute(unquote(link), folder)) for link in links}

    def _exists_near(self, file: str, link: str) -> bool:
        """Claude reads a link in an instruction file from any of these folders."""
        project = self._workspace.project
        beside = (os.path.dirname(file), os.path.dirname(os.path.realpath(file)))
        folders = (*beside, project.tree, project.memory_dir)
        return any(
            self._exists(one, folder) for folder in folders for one in {link, link.lstrip("/")}
        )

    def _exists(self, link: str, folder: str) -> bool:
        absolute = self._workspace.context.absolute
        return any(os.path.exists(absolute(one, folder)) for one in {link, unquote(link)})


def _links(line: str) -> list[str]:
    """A link in backticks is an example."""
    return re.findall(_LINK, re.sub(r"`[^`]*`", "", line)) if "](" in line else []


def _unlinked(line: str, link: str) -> str:
    return re.sub(rf"\[([^\[\]]*){_LINK}", lambda one: one[1] if one[2] == link else one[0], line)


def _bare_name(file_name: str) -> str:
    """Without the type that Claude puts in front, which notes on any subject share."""
    name = re.sub(r"[\W_]+", " ", file_name.removesuffix(".md").lower())
    return re.sub(f"^(?:{'|'.join(NOTE_TYPES)}) ", "", name)
