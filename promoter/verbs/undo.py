"""Takes back this project's last run, or one lesson. Run it again to go further back.

A file that has not changed since the run is restored exactly. In other files only the run's own
changes are reversed. An undone entry is not promoted again until you edit it or run `apply ID`.
An entry that `add` recorded is removed only by `undo ID`."""

from __future__ import annotations

from typing import Annotated, NamedTuple

from promoter.context import Context
from promoter.editing.reversal.account import Account, account_of
from promoter.editing.reversal.choice import reversal, reversal_of_run
from promoter.hosts.claude_code.project import Project
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.verbs.shared.changes import (
    Changes,
    changes_as_text,
    changes_of,
    fenced,
    preview_as_text,
)
from promoter.verbs.shared.options import Diff, Flag, Word
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    id: Annotated[str, Word("a lesson, or its entry", "ID")] = ""
    dry_run: Annotated[bool, Flag("show what would be taken back, and write nothing")] = False
    diff: Diff = False


class Undone(Changes, Account):
    pass


class Result(Undone):
    dry_run: bool
    shows_diff: bool


def run(context: Context, project: Project, request: Request) -> Result:
    return {**undone(project, request.id), "dry_run": request.dry_run, "shows_diff": request.diff}


def undone(project: Project, name: str, run_id: int = 0) -> Undone:
    """With a `run_id`, that very run, whatever came after it."""
    accounts: list[Account] = []

    def make_plan() -> Plan:
        workspace = Workspace(project)
        plan = reversal_of_run(workspace, run_id) if run_id else reversal(workspace, name)
        accounts.append(account_of(workspace, plan, name))
        return plan

    plan = carry_out(project, make_plan)
    return {**changes_of(plan), **accounts[-1]}


def as_text(result: Result) -> str:
    if result["dry_run"]:
        return preview_as_text("undo", result, result["shows_diff"])
    return f"{fenced(result['diff']) * result['shows_diff']}\n\n{changes_as_text(result)}".strip()
