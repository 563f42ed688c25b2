"""The pages of /tidy-memory: all that loads, since word overlap misses half the conflicts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from promoter.agent.answers import Answers, BadAnswer, clipped, for_a_shell, read_answer
from promoter.agent.protocol import END
from promoter.agent.tidy_proposals import FORMS, proposals
from promoter.agent.tidy_subjects import Line, Subjects
from promoter.hosts.claude_code import limits
from promoter.lessons.lesson import PROJECT
from promoter.text.inert import without_host_tags

_PAGE_LIMIT = limits.COMMAND_OUTPUT - 3000
_REQUEST_LIMIT = 300_000
_LINE_LIMIT = 4000
NOTE_LIMIT = 260
_WHOSE = {
    "managed": "an administrator's; it cannot be changed",
    "user": "the user's, for every project",
    "parent": "for every project in its folder",
    "project": "this project's",
    "local": "this project's, private",
    "memory": "Claude's index of its notes on this project",
}


class TidyPage:
    section, forms = "LOADED TEXT", FORMS

    def __init__(self, subjects: Subjects, text: str) -> None:
        self._subjects, self._text = subjects, text

    def text(self, earlier: Answers) -> str:
        return self._text

    def read(self, answer: str, earlier: Answers, is_partial: bool = False) -> Answers:
        subjects = self._subjects
        given = read_answer(answer, FORMS, {*subjects.lessons, *subjects.lines, *subjects.notes})
        if twice := [name for name in given if name in earlier]:
            raise BadAnswer(f"{twice[0]} has a proposal on an earlier page already")
        proposals(subjects, {**earlier, **given})
        return given


def tidy_pages(subjects: Subjects, is_direct: bool = False) -> list[TidyPage]:
    """A direct request knows no earlier page, so it must hold both sides of a conflict itself."""
    limit = _REQUEST_LIMIT if is_direct else _PAGE_LIMIT
    texts: list[str] = []
    last_heading = ""
    for heading, row in _rows(subjects):
        if not texts or len(texts[-1]) + len(heading) + len(row) > limit:
            texts.append(f"TODAY {subjects.workspace.today}")
            last_heading = ""
        texts[-1] += f"\n{row}" if heading == last_heading else f"\n\n{heading}\n{row}"
        last_heading = heading
    return [TidyPage(subjects, text) for text in texts]


def _rows(subjects: Subjects) -> Iterator[tuple[str, str]]:
    for name in subjects.lessons:
        yield "LESSONS", for_a_shell(_lesson_record(subjects, name))
    index = subjects.workspace.lines.target(PROJECT)
    for name, line in subjects.lines.items():
        heading = f"FILE {subjects.label(line.file)} ({_WHOSE[line.scope]})"
        if line.file == index.path and line.number - 1 not in index.loaded:
            heading = f"FILE {subjects.label(line.file)}, PAST THE CUT (these lines do not load)"
        if not line.lesson:
            is_kept = line.subject in subjects.workspace.holds
            yield heading, f"{name}{' (kept)' * is_kept}| {_shown(line)}"
    for name, note in subjects.notes.items():
        record: dict[str, Any] = {"id": name, "file": subjects.label(note.path), "type": note.type}
        record["says"] = clipped(f"{note.description} {note.body}", NOTE_LIMIT)
        record.update({"lost": True} if note.path in subjects.lost else {})
        yield "NOTES (they do not load)", for_a_shell(record)
    ids = {(line.file, line.number): name for name, line in subjects.lines.items()}
    places = ((one.code, ids.get((one.file or "", one.line or 0))) for one in subjects.noticed)
    for code, line_id in [place for place in places if place[1]][:30]:
        yield "NOTICED BY CODE", f"{line_id}: {code}"
    for name in subjects.broken:
        yield "BROKEN THOUGH THEY LOAD", name


def _lesson_record(subjects: Subjects, name: str) -> dict[str, Any]:
    lesson = subjects.lessons[name]
    record: dict[str, Any] = {"id": name, "in": lesson.target, "title": lesson.title}
    record.update(rule=lesson.rule, since=lesson.promoted[:10])
    problems = [one.code for one in subjects.noticed if one.id == name]
    more = {"pinned": lesson.pinned, "kept": subjects.is_declined(name), "findings": problems}
    return {**record, **{key: value for key, value in more.items() if value}}


def _shown(line: Line) -> str:
    text = without_host_tags(line.text).replace(END, END.lower())
    return text if len(text) <= _LINE_LIMIT else f"{text[:_LINE_LIMIT]}… [cut]"
