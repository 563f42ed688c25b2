"""`scan --accept`: keeps the rules and fixes that one run offered, in one run."""

from __future__ import annotations

from promoter.agent.tidy import picked
from promoter.hosts.claude_code.project import Project
from promoter.inbox.rules import kept_together
from promoter.refusal import Refusal
from promoter.store import tickets
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.workspace.workspace import Workspace


def accept(here: Project, offer: str, only: str) -> Plan:
    """An offer of format 2, or of a dry run, holds entries' ids and the drafts themselves."""
    ticket = tickets.load(here.context, offer, "drafts") or {}
    offered = [one for key in ("items", "heard", "drafts") for one in ticket.get(key, ())]
    if not offered:
        hint = "`promote-memory inbox` lists what is waiting."
        raise Refusal(f"There is no offer {offer}", hint, "not_found")
    taken = [offered[i] for i in picked(only, len(offered))] if only else ticket.get("new", offered)
    ids = [one for one in taken if isinstance(one, str)]
    drafts = [one for one in taken if isinstance(one, dict)]
    project = tickets.project_of(ticket, here)
    return carry_out(project, lambda: kept_together(Workspace(project), ids, drafts))
