"""Day one: the agent drafts entries from recurring failures, and the user accepts them."""

from __future__ import annotations

from typing import Any

from promoter.agent.answers import check_grounded, for_a_shell, read_answer
from promoter.editing.filing import Filing
from promoter.hosts.claude_code.project import Project
from promoter.journal.composing import NewEntry
from promoter.refusal import Refusal
from promoter.review.recurring_failures import Recurring
from promoter.store import tickets
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.text.inert import inert
from promoter.workspace.workspace import Workspace

MOST_FAILURES = 10
FORMS: dict[str, tuple[set[str], set[str]]] = {
    "draft": ({"title", "cause", "solution"}, set()),
    "hold": ({"reason"}, set()),
}


def cards(recurring: list[Recurring]) -> dict[str, dict[str, Any]]:
    return {f"F{n}": one._asdict() for n, one in enumerate(recurring[:MOST_FAILURES], 1)}


def evidence_text(failures: dict[str, dict[str, Any]]) -> str:
    rows = (
        {"id": name, **{k: inert(v) or None if isinstance(v, str) else v for k, v in card.items()}}
        for name, card in failures.items()
    )
    return "\n".join(["FAILURES (there is no journal yet)", *map(for_a_shell, rows)])


def keep_drafts(project: Project, ticket_id: str, ticket: dict[str, Any], answer: str) -> str:
    """Journals stay untouched: the drafts wait in the ticket."""
    failures = ticket["failures"]
    lines, drafts = [], []
    for name, decision in read_answer(answer, FORMS, failures).items():
        failure = failures[name]
        if decision["do"] == "hold":
            lines.append(f"- {failure['signature']}: held back, {decision['reason']}")
            continue
        wording = {key: decision[key].replace("\\@", "@") for key in ("cause", "solution")}
        check_grounded(name, decision["solution"], " ".join(map(str, failure.values())))
        fields = {**wording, "signature": failure["signature"], "source": "claude"}
        drafts.append({"title": decision["title"], "fields": fields})
        lines.append(f"+ {decision['title']} (in {failure['conversations']} conversations)")
        lines += [f"    Root cause: {wording['cause']}", f"    Solution: {wording['solution']}"]
    tickets.save(project, ticket_id, "drafts", {**ticket, "drafts": drafts})
    opening = (
        f"No journal yet. {len(drafts)} entries drafted from past failures; nothing was written."
    )
    accept = f"To accept them: /promote-memory accept {ticket_id}"
    in_a_shell = f"(in a shell: promote-memory scan --accept {ticket_id})"
    closing = f"{accept} {in_a_shell}" if drafts else "Record a lesson with /remember."
    return "\n".join([opening, "", *lines, "", closing])


def accept_drafts(here: Project, ticket_id: str) -> Plan:
    ticket = tickets.load(here.context, ticket_id, "drafts")
    if not ticket or not ticket.get("drafts"):
        hint = "Run /promote-memory to draft some."
        raise Refusal(f"There are no drafts under {ticket_id}", hint, "not_found")
    entries = [NewEntry("error", one["title"], one["fields"]) for one in ticket["drafts"]]
    project = tickets.project_of(ticket, here)
    plan = carry_out(project, lambda: Filing(Workspace(project), entries).plan())
    return plan._replace(messages=(*plan.messages, "Run /promote-memory to promote them."))
