"""Prints the brief for /promote-memory's agent. It always exits 0, so that the agent can report.

Standard input holds the project's folder on its first line, then what the user typed:
  [--dry-run] [--diff] [--global ID] [--local ID] [--team ID] [--from FILE] [ID...]
  undo [ID]  |  status  |  search WORDS  |  log [ID]  |  inbox [N ACTION]  |  help"""

from __future__ import annotations

from typing import NamedTuple, TypedDict

from promoter.agent.promotion_run import AgentRun
from promoter.agent.protocol import END
from promoter.context import Context
from promoter.hosts.claude_code import limits
from promoter.hosts.claude_code.project import Project
from promoter.promotion.selection import Selection
from promoter.verbs import apply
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
    selection = selection_of(project, request)
    return {"brief": _brief(project, selection, request.dry_run, request.diff)}


def selection_of(project: Project, request: Request) -> Selection:
    files = [project.context.absolute(file, project.directory) for file in request.files]
    return Selection(*request[:-2])._replace(files=files)


def may_ask(request: Request) -> bool:
    return any(request[:-2])


def as_text(result: Result) -> str:
    return result["brief"]


def to_pass_on(text: str) -> str:
    return f"REPORT\n{for_claude_code(text)[:_REPORT_LIMIT]}\n{END}"


def _brief(project: Project, selection: Selection, is_dry_run: bool, shows_diff: bool) -> str:
    agent_run = AgentRun(project, selection, is_dry_run)
    brief = agent_run.brief
    if brief.pages:
        brief.facts["shows_diff"] = shows_diff
        brief.keep()
        if not brief.is_answered:
            return brief.page()
        result = apply.run(project.context, project, apply.Request(plan=brief.id))
        return to_pass_on(apply.as_text(result))
    return to_pass_on(report_without_pages(agent_run, selection, shows_diff))


def report_without_pages(agent_run: AgentRun, selection: Selection, shows_diff: bool) -> str:
    project = agent_run.workspace.project
    if not agent_run.workspace.promotable_journals and not agent_run.by_rule.events:
        is_on = agent_run.workspace.settings["learn_from_conversations"]
        nothing_new: str = "There are no unread messages in this project's conversations.\n" * is_on
        return nothing_new + report.no_journal(project)
    promoted = apply.promote(project, lambda: by_rule(project, selection), selection.ids, True)
    return report.render(promoted, with_diff=shows_diff)
