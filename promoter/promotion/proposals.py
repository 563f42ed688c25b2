"""The same lesson in several repositories is proposed for CLAUDE.md."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from typing import NamedTuple

from promoter.editing import lesson_fields
from promoter.editing.changeset import Changeset
from promoter.lessons.lesson import GLOBAL, PROJECT, Lesson
from promoter.refusal import Refusal
from promoter.rules.repeats import says_the_same
from promoter.rules.wording import word
from promoter.text import words
from promoter.text.document import digest
from promoter.workspace.lesson_lines import LessonLines
from promoter.workspace.projects import Known, known_projects
from promoter.workspace.rules_in_force import (
    conflict_with,
    rule_of,
    rules_in_force,
    rules_that_may_load,
)

# A term in more copies than this says nothing about which of them are alike.
_MAX_POSTINGS = 50
_MAX_COMPARED = 10


class Copy(NamedTuple):
    project: Known
    note: str
    text: str
    claim: str
    lesson: Lesson | None


class Proposal(NamedTuple):
    id: str
    copies: list[Copy]

    @property
    def text(self) -> str:
        return self.copies[0].text


def proposals(lines: LessonLines, projects: list[Known]) -> list[Proposal]:
    clusters: list[list[Copy]] = []
    by_term: dict[str, list[int]] = defaultdict(list)
    for copy in _copies(projects):
        terms = words.terms(copy.claim)
        in_common = Counter(index for term in terms for index in by_term[term][:_MAX_POSTINGS])
        near = sorted(index for index, _ in in_common.most_common(_MAX_COMPARED))
        home = next((clusters[i] for i in near if _is_same(copy, clusters[i][0])), None)
        if home:
            home.append(copy)
        else:
            for term in terms:
                by_term[term].append(len(clusters))
            clusters.append([copy])
    shared = [c for c in clusters if len(c) > 1 and len({one.project.repository for one in c}) > 1]
    everywhere = [rule for rule in rules_in_force(lines) if rule.scope == GLOBAL]
    return [
        Proposal(f"P-{digest(*sorted(copy.note for copy in copies), length=6)}", copies)
        for copies in shared
        if not any(says_the_same(copies[0].claim, rule.claim) for rule in everywhere)
    ]


def accept(changes: Changeset, name: str) -> None:
    """Claude's own notes are evidence only, and stay as they are."""
    workspace = changes.workspace
    projects = known_projects(workspace.project)
    proposal = next(
        (p for p in proposals(changes.lines, projects) if p.id.lower() == name.lower()), None
    )
    if not proposal:
        raise Refusal(f"There is no proposal {name}", "`promote-memory status --all` lists them.")
    ours = [copy.lesson for copy in proposal.copies if copy.lesson]
    changes.include(lesson for copy in proposal.copies for lesson in copy.project.lessons)
    lesson = (ours[0] if ours else _from_feedback(changes, proposal))._replace(
        id=lesson_fields.free_id(changes, proposal.id),
        promoted=workspace.context.clock.now(),
        project_id=workspace.project_id,
        project=workspace.project.root,
        sources=tuple(dict.fromkeys(source for one in ours for source in one.sources)),
        cites=(),
    )
    lesson = lesson_fields.moved(changes, lesson, GLOBAL)
    if clash := conflict_with(rule_of(lesson), rules_that_may_load(changes.lines)):
        changes.messages.append(f"Warning: {clash[1]}")
    names = ", ".join(dict.fromkeys(copy.project.name for copy in proposal.copies))
    changes.put(lesson, "promoted", f"learned in {names}")
    for copy in ours:
        changes.retire(copy, f"moved to CLAUDE.md as {lesson.id}", lesson.id)
    changes.messages.append(
        f"{lesson.id} goes to CLAUDE.md, and retires {len(ours)} project copies: {lesson.text}"
    )


def _copies(projects: list[Known]) -> list[Copy]:
    """Ours first, so that a proposal takes its words from one of them. The order is the same
    from whichever project one asks."""
    projects = sorted(projects, key=lambda project: project.memory_dir)
    ours = [
        Copy(project, lesson.path, lesson.text, rule_of(lesson).claim, lesson)
        for project in projects
        for lesson in project.lessons
        if lesson.target == PROJECT and not lesson.retired and not lesson.lacks_a_fix
    ]
    theirs = [
        Copy(project, note.path, text, text, None)
        for project in projects
        for note in project.feedback
        if (text := note.description or " ".join(note.body.split("\n\n")[0].split())[:300])
    ]
    return ours + theirs


def _is_same(a: Copy, b: Copy) -> bool:
    if a.lesson and b.lesson and "cause" in a.lesson.evidence:
        titles = words.terms(a.lesson.title), words.terms(b.lesson.title)
        if words.overlap(*titles) < 0.25 and len(words.terms(a.claim)) < 5:
            return False
    pairs = ((a.claim, b.claim), (a.text, b.text), (a.text, b.claim), (a.claim, b.text))
    return any(says_the_same(*pair) for pair in pairs)


def _from_feedback(changes: Changeset, proposal: Proposal) -> Lesson:
    evidence = {"fix": proposal.text}
    title, rule = word(evidence, is_error=False, occurrences=len(proposal.copies))
    path = os.path.join(changes.workspace.global_home, "learnings", f"learn_{proposal.id[2:]}.md")
    return Lesson("", path, "learning", title, rule, GLOBAL, "", "", evidence)
