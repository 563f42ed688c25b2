"""A file that lessons load from. Only our own lines are ever added, replaced or removed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from promoter.hosts.claude_code import loading
from promoter.lessons import error_comment, guard_comment
from promoter.lessons.lesson import PROJECT, Lesson, Scope
from promoter.text import words
from promoter.text.document import BOM, Document, is_binary, line_ending

BEGIN = "<!-- promote-memory:begin -->"
HEADING = "## Lessons learned"
END = "<!-- promote-memory:end -->"
_NOTE_LINK = r"\b(?:errors|learnings)/[\w.-]{1,100}\.md"
_ANY_LINK = r"\]\([^()\s]{1,200}\)"


def is_our_comment(line: str) -> bool:
    return error_comment.is_one(line) or guard_comment.is_one(line)


class Placement(NamedTuple):
    """`is_ours` is false for a line that may hold more than this lesson, so must not be touched."""

    row: int
    is_edited: bool
    is_loaded: bool
    is_ours: bool


class Target:
    """Immutable. `scope` is project for MEMORY.md; the others keep a marked block."""

    def __init__(self, scope: Scope, path: str, document: Document) -> None:
        self.scope, self.path, self.document = scope, path, document
        self._raw = document.text.split("\n")
        self.lines = [line.rstrip("\r").lstrip(BOM) for line in self._raw]

    @cached_property
    def layout(self) -> loading.Layout:
        return loading.layout(self.lines)

    @cached_property
    def loaded(self) -> set[int]:
        if self.scope == PROJECT:
            return set(loading.loaded_from_memory(self._raw, self.layout.shown))
        return set(self.layout.shown)

    @property
    def lines_cut(self) -> int:
        return len(self.layout.shown) - len(self.loaded)

    @cached_property
    def block(self) -> range:
        """From our first marker to our last, inclusive."""
        markers = self._markers()
        is_sound = [self.lines[index].strip() for index in markers] == [BEGIN, END]
        return range(markers[0], markers[1] + 1) if is_sound else range(0)

    @property
    def block_size(self) -> int:
        lines = (self.lines[index] for index in self.block)
        return sum(len(line) + 1 for line in lines if not is_our_comment(line))

    @cached_property
    def fault(self) -> str:
        """Why no line can safely be written here, if so."""
        if self.document.encoding != "utf-8" or self.document.fault or is_binary(self.document):
            return "it is not UTF-8 text, so Claude Code cannot load it; save it as UTF-8"
        if line_ending(self.document.text) == "\r":
            return "its lines end in a lone carriage return; save it with LF or CRLF"
        if self.scope == PROJECT or self.block:
            return ""
        if self._markers():
            return f"the promote-memory markers are damaged; leave one {BEGIN} and then one {END}"
        left_open = self.layout.left_open
        return f"it ends inside an unclosed {left_open}; close that first" if left_open else ""

    def locate(self, lessons: Iterable[Lesson]) -> dict[str, Placement]:
        """Finds each lesson's line: as we wrote it, by its link, or reworded."""
        shown = [index for index in self.layout.shown if index not in self.layout.fenced]
        shown += sorted(self.layout.fenced)
        # The user may have copied a line. Ours is the one in our block, or outside any fence.
        exact = {self.lines[index].rstrip(): index for index in (*reversed(shown), *self.block)}
        linked = {
            link: index
            for index in reversed(shown if self.scope == PROJECT else [])
            for link in re.findall(_NOTE_LINK, self.lines[index])
        }
        found, lost = {}, []
        lessons = list(lessons)
        for lesson in lessons:
            index = exact.get(lesson.line, linked.get(lesson.link))
            if index is None:
                lost.append(lesson)
            else:
                found[lesson.id] = self._placement(index, lesson)
        taken = {placement.row for placement in found.values()} | set(linked.values())
        for lesson in lost:
            index = self._reworded(lesson, [index for index in shown if index not in taken])
            if index is not None:
                found[lesson.id] = self._placement(index, lesson)
        if not lost:
            return found
        owners = {found[lesson.id].row: lesson for lesson in lessons if lesson.id in found}
        for lesson in (lesson for lesson in lost if lesson.id not in found):
            rows = sorted({*taken, *owners})
            index = next(
                (i for i in rows if self._is_merged_into_another(lesson, i, owners.get(i))), None
            )
            if index is not None:
                found[lesson.id] = self._placement(index, lesson)._replace(is_ours=False)
        sharing = Counter(placement.row for placement in found.values())
        return {
            name: one._replace(is_ours=False) if one.is_edited and sharing[one.row] > 1 else one
            for name, one in found.items()
        }

    def lesson_rows(self) -> list[int]:
        """The list items in our block, whoever promoted them."""
        rows = (row for row in self.layout.shown if row in self.block)
        items = (row for row in rows if self.lines[row].startswith(("- ", "* ")))
        return [row for row in items if row not in self.layout.fenced]

    def errors_of(self, index: int) -> list[str]:
        comments = filter(error_comment.is_one, self._comments_under(index))
        return error_comment.errors_in(next(comments, ""), self.lines[index])

    def comments_of(self, index: int) -> range:
        """The rows of our comments under a line."""
        stop = index + 1
        while stop in self.block and is_our_comment(self.lines[stop]):
            stop += 1
        return range(index + 1, stop)

    def suggestion_row(self, index: int) -> int | None:
        start = f"{guard_comment.START}{error_comment.key_of(self.lines[index])} "
        rows = (row for row in self.comments_of(index) if self.lines[row].startswith(start))
        return next(rows, None)

    def suggestion_of(self, index: int) -> str:
        row = self.suggestion_row(index)
        return "" if row is None else guard_comment.parts_of(self.lines[row])[1]

    def with_suggestion(self, index: int, suggestion: str) -> Target:
        """In place of every guard comment under the line. An empty one only takes those away."""
        rest = [one for one in self._comments_under(index) if not guard_comment.is_one(one)]
        new = guard_comment.under(self.lines[index], suggestion)
        return self._changed(index + 1, self._end_of(index), [*rest, *new])

    def added(self, line: str, errors: Sequence[str] = ()) -> Target:
        item = [line, *error_comment.under(line, errors)]
        if self.block:
            return self._changed(self.block[-1], self.block[-1], item)
        is_empty = not self.document.text
        gap = [] if is_empty else [""]
        new = [line] if self.scope == PROJECT else [*gap, BEGIN, HEADING, "", *item, END]
        end = len(self._raw) - (not self._raw[-1])
        return self._changed(end, end, new)

    def replaced(self, index: int, line: str, errors: Sequence[str] | None = None) -> Target:
        errors = self.errors_of(index) if errors is None else errors
        suggested = guard_comment.under(line, self.suggestion_of(index))
        item = [line, *error_comment.under(line, errors), *suggested]
        return self._changed(index, self._end_of(index), item)

    def attached(self, index: int) -> range:
        """The continuation lines and children that someone has added to one of our lines."""
        start = stop = self._end_of(index)
        for row in range(start, len(self.lines)):
            line = self.lines[row]
            if line.strip() and not (line[0].isspace() or (row == stop and line[0].islower())):
                break
            stop = row + 1 if line.strip() else stop
        if stop > start:
            # Only now, since mistune takes long to load.
            from promoter.text.blocks import read_blocks

            item = read_blocks("\n".join([self.lines[index], *self.lines[start:stop]]))[0]
            stop = start + item.stop - 1
        return range(start, stop)

    def removed(self, index: int, with_attached: bool = False) -> Target:
        """Without `with_attached`, a line that has others attached to it stays."""
        attached = self.attached(index)
        if attached and not with_attached:
            return self
        end = attached.stop
        rest = [self.lines[inside] for inside in self.block if not index <= inside < end]
        if index in self.block and rest == [BEGIN, HEADING, "", END]:
            has_gap = self.block[0] > 0 and not self.lines[self.block[0] - 1]
            return self._changed(self.block[0] - has_gap, self.block[-1] + 1, [])
        return self._changed(index, end, [])

    def _end_of(self, index: int) -> int:
        """The row after a line and its comments."""
        return self.comments_of(index).stop

    def _comments_under(self, index: int) -> list[str]:
        return self.lines[index + 1 : self._end_of(index)]

    def _changed(self, start: int, stop: int, new: list[str]) -> Target:
        text = self.document.text
        carriage = "\r" if line_ending(text) == "\r\n" else ""
        raw = [*self._raw[:start], *(line + carriage for line in new), *self._raw[stop:]]
        if stop == len(self._raw) and raw:
            # The file has no final newline, and keeps it that way.
            if start == stop:
                raw[start - 1] += carriage
            raw[-1] = raw[-1].removesuffix(carriage)
        changed = "\n".join(raw)
        if text.startswith(BOM) and not changed.startswith(BOM):
            changed = BOM + changed
        return Target(self.scope, self.path, self.document._replace(text=changed))

    def _markers(self) -> list[int]:
        markers = (i for i, line in enumerate(self.lines) if line.strip() in (BEGIN, END))
        return [index for index in markers if index not in self.layout.fenced]

    def _placement(self, index: int, lesson: Lesson) -> Placement:
        line = self.lines[index]
        is_edited = line.rstrip() != lesson.line
        links_only_ours = re.findall(_ANY_LINK, line) == [f"]({lesson.link})"]
        is_ours = index in self.block if self.block else not is_edited or links_only_ours
        return Placement(index, is_edited, index in self.loaded, is_ours)

    def _is_merged_into_another(self, lesson: Lesson, index: int, owner: Lesson | None) -> bool:
        """Whether the words that another lesson's line has gained state this one."""
        if owner and self.lines[index].rstrip() == owner.line:
            return False
        known = words.terms(owner.text if owner else "")
        line = words.terms(re.sub(_ANY_LINK, "]", self.lines[index][:2000]))
        parts = (lesson.text, lesson.rule, lesson.evidence.get("fix", "")[:400])
        distinct = (words.terms(part) - known for part in parts[: 3 if owner else 1])
        return any(terms and words.share(terms, line) >= 0.5 for terms in distinct)

    def _reworded(self, lesson: Lesson, free: list[int]) -> int | None:
        whole, rule = words.terms(lesson.text), words.terms(lesson.rule)

        def likeness(index: int) -> float:
            line = words.terms(re.sub(_ANY_LINK, "]", self.lines[index][:2000]))
            kept = words.share(rule, line) * 0.7 if len(rule) >= 3 else 0
            return max(words.overlap(whole, line), words.overlap(rule, line), kept)

        best = max(free, key=likeness, default=None)
        return best if best is not None and likeness(best) >= 0.5 else None
