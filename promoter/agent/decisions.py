"""`apply --plan P --decisions JSON`: the agent's judgment, checked against the plan that it saw."""

from __future__ import annotations

from typing import Any

from promoter.agent.answers import BadAnswer, check_grounded, read_answer
from promoter.agent.brief import Brief, make_brief
from promoter.hosts.claude_code.project import Project
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Decision, Selection
from promoter.refusal import Refusal
from promoter.store.plan import Plan
from promoter.text.document import digest
from promoter.workspace.workspace import Workspace

FORMS = {
    "promote": (set(), {"title", "rule", "global"}),
    "merge": ({"into"}, set()),
    "hold": ({"reason"}, set()),
}


def ticket_id(plan: Plan, is_dry_run: bool) -> str:
    """A dry run has an id of its own, so that no answer to its brief can write."""
    return digest(plan.id, "dry run", length=len(plan.id)) if is_dry_run else plan.id


def decided_plan(
    project: Project, selection: Selection, plan_id: str, answer: str | None, is_dry_run: bool
) -> Plan:
    workspace = Workspace(project, selection.files)
    promotion = Promotion(workspace, selection)
    plan = promotion.plan()
    if plan_id not in (plan.id, ticket_id(plan, is_dry_run)):
        raise Refusal(
            f"Plan {plan_id} is stale or unknown: a journal or a target has changed since",
            "Nothing was written. Run /promote-memory again, or `plan` for a new id.",
            "stale",
        )
    if answer is None:
        return plan
    brief = make_brief(promotion)
    names = [c.group.name for c in brief.candidates] + [group.name for group in brief.near]
    given = read_answer(answer, FORMS, names)
    _check(given, brief, promotion)
    decisions = {
        name: Decision(
            d["do"],
            d.get("title", ""),
            d.get("rule", ""),
            d.get("global", False),
            d.get("into", ""),
            d.get("reason", ""),
        )
        for name, d in given.items()
    }
    return Promotion(workspace, selection, decisions).plan()


def _check(given: dict[str, dict[str, Any]], brief: Brief, promotion: Promotion) -> None:
    if undecided := [c.group.name for c in brief.candidates if c.group.name not in given]:
        raise BadAnswer(f"there is no decision for {', '.join(undecided)}")
    groups = {group.name: group for group in promotion.groups}
    promoted = {name for name, decision in given.items() if decision["do"] == "promote"}
    hosts = promoted | {rule.where for rule in brief.rules if rule.lesson}
    for name, decision in given.items():
        if decision["do"] != "merge" and groups[name] in brief.near:
            raise BadAnswer(f"{name} is no candidate; it can only be merged")
        if decision["do"] != "promote" and name in promotion.named:
            raise BadAnswer(f"the user named {name}, so it must be promoted")
        if decision["do"] == "merge" and decision["into"] not in hosts:
            raise BadAnswer(f'"into" of {name} must be a promoted candidate or a rule with an id')
        if decision["do"] == "promote":
            merged = [other for other in given if given[other].get("into") == name]
            said = " ".join(m.entry.text() for one in (name, *merged) for m in groups[one].members)
            check_grounded(name, f"{decision.get('title', '')} {decision.get('rule', '')}", said)
