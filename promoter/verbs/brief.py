"""`brief`: opens `/promote-memory`. It ends in work for the agent, or in a report to pass on."""

from __future__ import annotations

from promoter.agent import failure_drafts
from promoter.agent.brief import END, make_brief
from promoter.agent.decisions import ticket_id
from promoter.hosts.claude_code.project import Project
from promoter.promotion import report
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Selection
from promoter.review.recurring_failures import scan
from promoter.store import tickets
from promoter.text.document import digest
from promoter.verbs import apply
from promoter.workspace.workspace import Workspace

# The host gives an inline command 120 seconds, of which a first install may take 85.
SCAN_SECONDS = 20
_REPORT_LIMIT = 25_000


def brief(project: Project, request: Selection, is_dry_run: bool) -> str:
    workspace = Workspace(project, request.files)
    promotion = Promotion(workspace, request)
    if not workspace.promotable_journals and not promotion.changes.events:
        return _day_one(project, is_dry_run)
    plan, text = promotion.plan(), make_brief(promotion).text
    if not text:
        if not is_dry_run:
            plan = apply.promote(project, request)
        return to_pass_on(report.render(plan, project, is_dry_run))
    name = ticket_id(plan, is_dry_run)
    request = request._replace(files=workspace.files)
    ticket = {"project": project.directory, "request": request, "is_dry_run": is_dry_run}
    tickets.save(name, {"purpose": "promotion", **ticket})
    return f"PLAN {name}\n\n{text}\n\n{END}"


def to_pass_on(text: str) -> str:
    return f"REPORT\n{text[:_REPORT_LIMIT]}\n{END}"


def _day_one(project: Project, is_dry_run: bool) -> str:
    found = scan(project, seconds=SCAN_SECONDS, keeps_counts=not is_dry_run)
    failures = failure_drafts.cards(found.recurring)
    if not failures:
        scanned = (
            f"No failure recurs in {found.read} past conversations.\n" if found.read > 1 else ""
        )
        return to_pass_on(scanned + report.no_journal(project))
    name = digest(project.root, repr(failures), length=10)
    tickets.save(name, {"purpose": "drafts", "project": project.directory, "failures": failures})
    return f"PLAN {name}\n\n{failure_drafts.evidence_text(failures)}\n\n{END}"
