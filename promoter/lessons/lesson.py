from __future__ import annotations

import os
from functools import lru_cache
from typing import Any, Final, Literal, NamedTuple

from promoter.lessons.guard import Guard
from promoter.text import words
from promoter.text.inert import inert

Scope = Literal["project", "global", "team"]
PROJECT: Final = "project"
GLOBAL: Final = "global"
TEAM: Final = "team"
SCOPES: tuple[Scope, ...] = (PROJECT, GLOBAL, TEAM)


class Source(NamedTuple):
    """An entry behind a lesson. The two digests tell when it has been edited, and whether much."""

    handle: str
    id: str
    title_digest: str
    evidence_digest: str
    journal: str


class Lesson(NamedTuple):
    """`path` is its note. `retired` holds the day, and is empty while the lesson is live.

    `project_id` names the project that it was learned in, and `project` is the folder.
    With `their_file`, it has no line: it only carries the guard of a rule in that file.
    """

    id: str
    path: str
    kind: str
    title: str
    rule: str
    target: Scope
    project: str
    promoted: str
    evidence: dict[str, str]
    sources: tuple[Source, ...] = ()
    cites: tuple[str, ...] = ()
    weight: int = 0
    pinned: bool = False
    retired: str = ""
    reason: str = ""
    reworded: str = ""
    team_file: str = ""
    project_id: str = ""
    guard: Guard | None = None
    their_file: str = ""

    @property
    def link(self) -> str:
        return "/".join(self.path.split(os.sep)[-2:])

    @property
    def home(self) -> str:
        return os.path.dirname(os.path.dirname(self.path))

    @property
    def place(self) -> str:
        """Which target of its scope it is in."""
        return self.team_file if self.target == TEAM else self.home

    @property
    def lacks_a_fix(self) -> bool:
        return not self.evidence.get("fix")

    @property
    def text(self) -> str:
        """The lesson as one self-contained statement."""
        return _statement(self.title, self.rule)

    @property
    def line(self) -> str:
        if self.target == PROJECT:
            return f"- [{self.title}]({self.link}) — {self.rule}"
        return f"- {self.text}"

    def flat(self) -> list[Any]:
        """Only built-in types, for the cache."""
        return list(self._replace(sources=[list(s) for s in self.sources]))  # type: ignore[arg-type]


@lru_cache(maxsize=4096)
def _statement(title: str, rule: str) -> str:
    if words.share(words.terms(title), words.terms(rule)) >= 0.75:
        return rule
    return inert(f"{title}: {rule}")


def protection_of(lesson: Lesson) -> str:
    """Empty for an ordinary lesson of the project."""
    if lesson.target != PROJECT:
        return f"a {lesson.target} lesson"
    return "a pinned lesson" if lesson.pinned else "a guarded lesson" if lesson.guard else ""


def unflatten(values: list[Any]) -> Lesson:
    lesson = Lesson(*values)
    sources = tuple(Source(*source) for source in lesson.sources)
    return lesson._replace(sources=sources, cites=tuple(lesson.cites))
