"""Shows what `apply` would do with each entry and why, and the exact diff.

promote-memory plan
promote-memory plan --from notes/lessons.md --json"""

from __future__ import annotations

from typing import NamedTuple

from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Selection
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.verbs.shared import report
from promoter.verbs.shared.options import Ids, Journals, ToGlobal, ToLocal, ToTeam
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    ids: Ids = ()
    files: Journals = ()
    to_global: ToGlobal = ()
    to_local: ToLocal = ()
    to_team: ToTeam = ()


def run(context: Context, project: Project, request: Request) -> report.Report:
    project = Project(context.as_dry_run(), project.directory)
    plan = carry_out(project, lambda: by_rule(project, Selection(*request)))
    return report.report_of(plan, project, is_dry_run=True)


def as_text(result: report.Report) -> str:
    return report.render(result, is_whole=True, with_diff=True)


def by_rule(project: Project, selection: Selection) -> Plan:
    workspace = Workspace(project, selection.files)
    plan = Promotion(workspace, selection).plan()
    if workspace.promotable_journals or plan.events:
        return plan
    return plan._replace(messages=(*plan.messages, report.no_journal(project)))
