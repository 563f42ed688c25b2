"""Prints the brief for /promote-memory's agent. It always exits 0, so that the agent can report.

Standard input holds the project's folder on its first line, then what the user typed:
  [--dry-run] [--diff] [--global ID] [--local ID] [--team ID] [--from FILE] [ID...]
  undo [ID]  |  status  |  search WORDS  |  log [ID]  |  accept OFFER [N...]  |  help"""

from __future__ import annotations

from typing import NamedTuple, TypedDict

from promoter.agent.promotion_run import AgentRun
from promoter.agent.protocol import END
from promoter.context import Context
from promoter.hosts.claude_code import limits
from promoter.hosts.claude_code.project import Project
from promoter.promotion.selection import Selection
from promoter.verbs.apply import promote
from promoter.verbs.plan import by_rule
from promoter.verbs.shared import report
from promoter.verbs.shared.hints import for_claude_code
from promoter.verbs.shared.options import Diff, DryRun, Ids, Journals, ToGlobal, ToLocal, ToTeam

_REPORT_LIMIT = limits.COMMAND_OUTPUT - 4000


class Request(NamedTuple):
    ids: Ids = ()
    files: Journals = ()
    to_global: ToGlobal = ()
    to_local: ToLocal = ()
    to_team: ToTeam = ()
    dry_run: DryRun = False
    diff: Diff = False


class Result(TypedDict):
    brief: str


def run(context: Context, project: Project, request: Request) -> Result:
    files = [context.absolute(file, project.directory) for file in request.files]
    selection = Selection(*request[:-2])._replace(files=files)
    return {"brief": _brief(project, selection, request.dry_run, request.diff)}


def may_ask(request: Request) -> bool:
    return any(request[:-2])


def as_text(result: Result) -> str:
    return result["brief"]


def to_pass_on(text: str) -> str:
    return f"REPORT\n{for_claude_code(text)[:_REPORT_LIMIT]}\n{END}"


def _brief(project: Project, selection: Selection, is_dry_run: bool, shows_diff: bool) -> str:
    agent_run = AgentRun(project, selection, is_dry_run)
    if agent_run.brief.pages:
        agent_run.brief.facts["shows_diff"] = shows_diff
        agent_run.brief.keep()
        return agent_run.brief.page()
    if not agent_run.workspace.promotable_journals and not agent_run.by_rule.events:
        is_on = agent_run.workspace.settings["learn_from_conversations"]
        nothing_new = "This project's conversations hold nothing unread.\n" * is_on
        return to_pass_on(nothing_new + report.no_journal(project))
    result = promote(project, lambda: by_rule(project, selection), selection.ids)
    return to_pass_on(report.render(result, with_diff=shows_diff))
