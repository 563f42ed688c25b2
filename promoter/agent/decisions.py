"""A run of /promote-memory: its pages, and the one plan that the answers come to."""

from __future__ import annotations

from promoter.agent.candidate_pages import candidate_pages
from promoter.agent.protocol import Brief
from promoter.hosts.claude_code.project import Project
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Decision, Selection
from promoter.refusal import Refusal
from promoter.store.plan import Plan
from promoter.text.document import digest
from promoter.workspace.workspace import Workspace


class AgentRun:
    def __init__(self, project: Project, selection: Selection, is_dry_run: bool) -> None:
        self.workspace, self._selection = Workspace(project, selection.files), selection
        self.promotion = Promotion(self.workspace, selection)
        self.by_rule = self.promotion.plan()
        # A dry run has an id of its own, so that no answer to its brief can write.
        plan_id = self.by_rule.id
        ticket_id = digest(plan_id, "dry run", length=len(plan_id)) if is_dry_run else plan_id
        facts = {"selection": selection._asdict(), "is_dry_run": is_dry_run}
        self.brief = Brief(project, ticket_id, "promotion", facts, candidate_pages(self.promotion))

    def check_is(self, plan_id: str) -> None:
        if plan_id not in (self.by_rule.id, self.brief.id):
            raise Refusal(
                f"Plan {plan_id} is stale or unknown: a journal or a target has changed since",
                "Nothing was written. Run /promote-memory again, or `plan` for a new id.",
                "stale",
            )

    def plan(self) -> Plan:
        """From the pages answered so far; with none, by rule."""
        if not self.brief.answers:
            return self.by_rule
        decisions = {
            name: Decision(
                one["do"],
                one.get("title", ""),
                one.get("rule", ""),
                one.get("global", False),
                one.get("into", ""),
                one.get("reason", ""),
            )
            for name, one in self.brief.decisions.items()
        }
        return Promotion(self.workspace, self._selection, decisions).plan()
