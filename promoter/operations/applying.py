"""Previews or carries out a promotion."""

from __future__ import annotations

from collections.abc import Callable

from promoter.host.project import Project
from promoter.operations import report
from promoter.operations.promotion import Promotion
from promoter.operations.request import Request
from promoter.operations.workspace import Workspace
from promoter.store.plan import Plan
from promoter.text.inert import printable


def preview(project: Project, request: Request) -> Plan:
    workspace = Workspace(project, request.files)
    plan = Promotion(workspace, request).plan()
    if workspace.promotable_journals or plan.events:
        return plan
    return plan._replace(messages=(*plan.messages, report.no_journal(project)))


def promote(project: Project, request: Request) -> Plan:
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
