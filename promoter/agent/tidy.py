"""A run of /tidy-memory: Claude proposes, the user sees each diff, and takes those they want."""

from __future__ import annotations

from collections.abc import Sequence

from promoter.agent.offers import picked
from promoter.agent.protocol import Answers, Brief
from promoter.agent.tidy_pages import tidy_pages
from promoter.agent.tidy_proposals import LessonChange, Proposal, proposals
from promoter.agent.tidy_subjects import Subjects
from promoter.editing import lesson_fields
from promoter.editing.changeset import Changeset
from promoter.editing.line_change import LineChange
from promoter.editing.rewording import reword
from promoter.editing.their_lines import change_lines, decline
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import GLOBAL
from promoter.refusal import Refusal
from promoter.store.plan import PASSED_OVER, PLAIN, Event, Plan
from promoter.workspace.workspace import Workspace

_ORDER = ("retire", "merge", "reword", "global")


class TidyRun:
    def __init__(self, project: Project, plan_id: str = "") -> None:
        """With a `plan_id`, the files must be as they were when that brief was made."""
        self.subjects = Subjects(Workspace(project))
        if plan_id not in ("", self.subjects.state):
            raise Refusal(
                "The files changed since this was proposed",
                "Nothing was written. Run /tidy-memory again.",
                "stale",
            )
        self.brief = Brief(project, self.subjects.state, "tidy", {}, tidy_pages(self.subjects))

    def proposals(self, decisions: Answers) -> list[Proposal]:
        return proposals(self.subjects, decisions)

    def plan(self, taken: Sequence[Proposal], declined: Sequence[Proposal] = ()) -> Plan:
        _check_fit_together(taken)
        changes = Changeset(self.subjects.workspace)
        wanted = list(dict.fromkeys(c for one in taken for c in (one.change, one.also) if c))
        of_lines = [change for change in wanted if isinstance(change, LineChange)]
        change_lines(changes, of_lines)
        of_lessons = (change for change in wanted if isinstance(change, LessonChange))
        for change in sorted(of_lessons, key=lambda change: _ORDER.index(change.do)):
            _change_lesson(changes, change)
        changes.messages += [f"{e.subject} {e.action}: {e.reason}" for e in changes.events]
        decline(changes, (self.subjects.subject(proposal.changed) for proposal in declined))
        if declined:
            changes.messages.append(f"{len(declined)} left as they are, until their lines change.")
        if not changes.events:
            changes.events.append(Event("memory", "reviewed", "nothing was changed"))
        plan = changes.plan("tidy", PLAIN if taken or declined else PASSED_OVER)
        return plan._replace(is_tidy=True)


def chosen(offered: list[Proposal], only: str) -> tuple[list[Proposal], list[Proposal]]:
    """What the user takes and what they decline. A conflict is settled only by its number."""
    if not only:
        return [proposal for proposal in offered if not proposal.is_rival], []
    taken = [offered[index] for index in picked(only, len(offered))]
    settled = {name for proposal in taken for name in (proposal.changed, proposal.keeps)}
    return taken, [proposal for proposal in offered if proposal.changed not in settled]


def _check_fit_together(taken: Sequence[Proposal]) -> None:
    gives_way = {one.changed for one in taken if one.is_rival or one.change.do != "reword"}
    gives_way -= {one.changed for one in taken if one.change.do in ("global", "move")}
    for proposal in taken:
        if proposal.keeps in gives_way:
            message = f"One change takes away what another rests on: {proposal.summary}"
            raise Refusal(message, "Nothing was written. Take only one of them.")


def _change_lesson(changes: Changeset, change: LessonChange) -> None:
    lesson = changes.lessons[change.id]
    if change.do == "retire":
        changes.retire(lesson, change.text)
    elif change.do == "reword":
        reword(changes, lesson, change.title, change.text, "tidied")
    elif change.do == "global":
        moved = lesson_fields.retargeted(changes, lesson, GLOBAL)
        changes.put(moved, "moved", "tidied into CLAUDE.md")
    else:
        host = changes.lessons[change.text]
        changes.retire(lesson, f"merged into {host.id}")
        sources = tuple(dict.fromkeys((*host.sources, *lesson.sources)))
        after = host._replace(sources=sources, weight=max(host.weight, lesson.weight))
        changes.annotate(after, "merged", f"took in {lesson.id}")
