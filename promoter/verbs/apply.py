"""Previews or carries out a promotion."""

from __future__ import annotations

from collections.abc import Callable

from promoter.hosts.claude_code.project import Project
from promoter.promotion import report
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Selection
from promoter.store.plan import Plan
from promoter.text.inert import printable
from promoter.workspace.workspace import Workspace


def preview(project: Project, request: Selection) -> Plan:
    workspace = Workspace(project, request.files)
    plan = Promotion(workspace, request).plan()
    if workspace.promotable_journals or plan.events:
        return plan
    return plan._replace(messages=(*plan.messages, report.no_journal(project)))


def promote(project: Project, request: Selection) -> Plan:
    return apply(project, lambda: preview(project, request))


def apply(project: Project, make_plan: Callable[[], Plan]) -> Plan:
    from promoter.store import files, writer

    plan = writer.carry_out(project, lambda _: make_plan())
    text = printable(report.render(plan, project, is_dry_run=False, most=None))
    try:
        files.write_private(report.log_path(project), f"{text}\n".encode())
    except OSError as error:
        return plan._replace(
            messages=(*plan.messages, f"The log was not written: {error.strerror}")
        )
    return plan
