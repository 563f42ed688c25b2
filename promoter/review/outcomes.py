"""Whether a lesson worked: the conversations in which its failure was seen, before and since."""

from __future__ import annotations

from contextlib import closing
from typing import NamedTuple

from promoter.lessons.lesson import GLOBAL, Lesson
from promoter.rules.matching import failure_needle, match_strength, needles_of
from promoter.store.failures import Failures
from promoter.workspace.workspace import Workspace


class Outcome(NamedTuple):
    before: int
    since: int
    since_rewording: int

    def __str__(self) -> str:
        if self.since:
            return (
                f"failed in {self.before} conversations before promotion, and in {self.since} since"
            )
        if self.before:
            return (
                f"failed in {self.before} conversations before promotion; quiet since (not proof)"
            )
        return "quiet: no matching failure was seen, before or since (not proof)"


def outcomes(workspace: Workspace, lessons: list[Lesson]) -> dict[str, Outcome]:
    with closing(Failures(workspace.project.context)) as failures:
        sightings = {
            is_global: [
                (failure_needle(signature), *rest)
                for signature, *rest in failures.sightings(
                    None if is_global else workspace.project_id
                )
            ]
            for is_global in {lesson.target == GLOBAL for lesson in lessons}
        }
    needles = {member.entry.handle: member.gist.needles for member in workspace.members}
    found = {}
    for lesson in lessons:
        ours = needles_of(lesson.evidence)
        ours += [text for source in lesson.sources for text in needles.get(source.handle, ())]
        seen = [row for row in sightings[lesson.target == GLOBAL] if match_strength(row[0], ours)]
        before = {conversation for _, conversation, first, _ in seen if first < lesson.promoted}
        since = {conversation for _, conversation, _, last in seen if last >= lesson.promoted}
        lately = since & {row[1] for row in seen if row[3] >= lesson.reworded}
        found[lesson.id] = Outcome(len(before), len(since), len(lately))
    return found
