"""A run of /tidy-memory: Claude proposes, the user sees each diff, and takes those they want."""

from __future__ import annotations

from collections.abc import Sequence

from promoter.agent.answers import Answers
from promoter.agent.protocol import Brief, joined
from promoter.agent.tidy_pages import tidy_pages
from promoter.agent.tidy_proposals import Proposal, proposals
from promoter.agent.tidy_subjects import Subjects
from promoter.agent.watching import Watching
from promoter.editing import proposed_changes
from promoter.editing.changeset import Changeset
from promoter.editing.their_lines import decline
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal
from promoter.store.offers import Offer
from promoter.store.plan import PASSED_OVER, PLAIN, Event, Plan
from promoter.text.document import digest
from promoter.workspace.rules_in_force import rules_in_force
from promoter.workspace.workspace import Workspace


class TidyRun:
    def __init__(self, project: Project, plan_id: str = "") -> None:
        """With a `plan_id`, the files must be as they were when that brief was made."""
        self.subjects = Subjects(Workspace(project))
        state, is_direct = self.subjects.state, project.context.has_pane
        # The two routes cut their pages differently, so they share no answers.
        brief_id = digest(state, "direct", length=len(state)) if is_direct else state
        if plan_id not in ("", state, brief_id):
            raise Refusal(
                "The files changed since this was proposed",
                "Nothing was written. Run /tidy-memory again.",
                "stale",
            )
        pages, workspace = tidy_pages(self.subjects, is_direct), self.subjects.workspace
        self._count = count = len(pages)
        self._watching = Watching(workspace, rules_in_force(workspace.lines))
        self.brief = Brief(
            project, brief_id, "tidy", {}, pages, lambda given: self._watching.pages(given[count:])
        )

    @property
    def decisions(self) -> Answers:
        """The proposed changes."""
        return joined(self.brief.answers[: self._count])

    def watches(self) -> list[Offer]:
        return self._watching.offers(self.brief.answers[self._count :])

    def proposals(self, decisions: Answers) -> list[Proposal]:
        return proposals(self.subjects, decisions)

    def plan(self, taken: Sequence[Proposal], declined: Sequence[Proposal] = ()) -> Plan:
        _check_fit_together(taken)
        changes = Changeset(self.subjects.workspace)
        proposed_changes.make(changes, (c for one in taken for c in (one.change, one.also) if c))
        changes.messages += [f"{e.subject} {e.action}: {e.reason}" for e in changes.events]
        decline(changes, (self.subjects.subject(proposal.changed) for proposal in declined))
        if declined:
            changes.messages.append(f"{len(declined)} left as they are, until their lines change.")
        if not changes.events:
            changes.events.append(Event("memory", "reviewed", "nothing was changed"))
        plan = changes.plan("tidy", PLAIN if taken or declined else PASSED_OVER)
        return plan._replace(is_tidy=True)


def picked(only: str, count: int) -> list[int]:
    """The indexes that numbers such as 1,3 stand for."""
    numbers = dict.fromkeys([] if only == "none" else only.replace(",", " ").split())
    if wrong := [n for n in numbers if n not in map(str, range(1, count + 1))]:
        hint = f"Give numbers from 1 to {count}, such as 1,3."
        raise Refusal(f"There is no number {wrong[0]}", hint, "not_found")
    return [int(number) - 1 for number in numbers]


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
            message = f"One change removes text that another needs: {proposal.summary}"
            raise Refusal(message, "Nothing was written. Choose only one of them.")
