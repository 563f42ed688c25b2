"""Prints the brief for /promote-memory's agent. It always exits 0, so that the agent can report.

Standard input holds the project's folder on its first line, then what the user typed:
  [--dry-run] [--global ID] [--local ID] [--team ID] [--from FILE] [ID...]
  undo [ID]  |  status  |  search WORDS  |  log [ID]  |  accept DRAFTS  |  help"""

from __future__ import annotations

from typing import NamedTuple, TypedDict

from promoter.agent import failure_drafts
from promoter.agent.decisions import AgentRun
from promoter.agent.protocol import END
from promoter.context import Context
from promoter.hosts.claude_code import limits
from promoter.hosts.claude_code.project import Project
from promoter.promotion.selection import Selection
from promoter.review.recurring_failures import scan
from promoter.store import tickets
from promoter.text.document import digest
from promoter.verbs.apply import promote
from promoter.verbs.plan import by_rule
from promoter.verbs.shared import report
from promoter.verbs.shared.options import DryRun, Ids, Journals, ToGlobal, ToLocal, ToTeam

# A first install may take most of the time that the host gives an inline command.
SCAN_SECONDS = limits.INLINE_SECONDS // 6
_REPORT_LIMIT = limits.COMMAND_OUTPUT - 4000


class Request(NamedTuple):
    ids: Ids = ()
    files: Journals = ()
    to_global: ToGlobal = ()
    to_local: ToLocal = ()
    to_team: ToTeam = ()
    dry_run: DryRun = False


class Result(TypedDict):
    brief: str


def run(context: Context, project: Project, request: Request) -> Result:
    files = [context.absolute(file, project.directory) for file in request.files]
    selection = Selection(*request[:-1])._replace(files=files)
    return {"brief": _brief(project, selection, request.dry_run)}


def as_text(result: Result) -> str:
    return result["brief"]


def to_pass_on(text: str) -> str:
    return f"REPORT\n{text[:_REPORT_LIMIT]}\n{END}"


def _brief(project: Project, selection: Selection, is_dry_run: bool) -> str:
    agent_run = AgentRun(project, selection, is_dry_run)
    if not agent_run.workspace.promotable_journals and not agent_run.by_rule.events:
        return _day_one(project, is_dry_run)
    if agent_run.brief.pages:
        agent_run.brief.keep()
        return agent_run.brief.page()
    if is_dry_run:
        return to_pass_on(report.render(report.report_of(agent_run.by_rule, project, is_dry_run)))
    return to_pass_on(report.render(promote(project, lambda: by_rule(project, selection))))


def _day_one(project: Project, is_dry_run: bool) -> str:
    found = scan(project, seconds=SCAN_SECONDS, keeps_counts=not is_dry_run)
    failures = failure_drafts.cards(found.recurring)
    if not failures:
        scanned = (
            f"No failure recurs in {found.read} past conversations.\n" if found.read > 1 else ""
        )
        return to_pass_on(scanned + report.no_journal(project))
    name = digest(project.root, repr(failures), length=10)
    tickets.save(project, name, "drafts", {"failures": failures})
    return f"PLAN {name}\n\n{failure_drafts.evidence_text(failures)}\n\n{END}"
