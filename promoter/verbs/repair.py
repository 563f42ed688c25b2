"""Makes the simple repairs that `status` lists. No model is called. `undo` takes them back.

promote-memory repair                     lists them, and writes nothing
promote-memory repair 3fa1c2d0 --dry-run  shows the exact diff
promote-memory repair 3fa1c2d0 77b0e9a4
promote-memory repair 3fa1c2d0 --decline  keeps quiet about it until its line changes"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from promoter.context import Context
from promoter.editing.changeset import Changeset
from promoter.editing.their_lines import change_lines, decline
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal, wrong_usage
from promoter.review.open_repairs import open_repairs
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.verbs.shared.changes import Changes, changes_of
from promoter.verbs.shared.options import DryRun, Flag, Word
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    ids: Annotated[Sequence[str], Word("the repairs to make, as `status` names them", "ID")] = ()
    all: Annotated[bool, Flag("every repair that is listed")] = False
    decline: Annotated[bool, Flag("leave these as they are, and stop mentioning them")] = False
    dry_run: DryRun = False


def run(context: Context, project: Project, request: Request) -> Changes:
    if request.ids and request.all:
        raise wrong_usage("give IDs or --all, not both")
    if not (request.ids or request.all):
        repairs = open_repairs(Workspace(project)).items()
        listed = [f"{name} {finding.code}: {finding.message}" for name, (finding, *_) in repairs]
        return changes_of(Plan("repair", messages=tuple(listed) or ("Nothing to repair.",)))
    plan = carry_out(project, lambda: _plan(Workspace(project), request))
    preview = ("Preview: nothing was written.",) * request.dry_run
    return changes_of(plan._replace(messages=(*preview, *plan.messages)))


def as_text(result: Changes) -> str:
    return "\n".join([*result["messages"], result["diff"]]).rstrip()


def _plan(workspace: Workspace, request: Request) -> Plan:
    repairs, changes = open_repairs(workspace), Changeset(workspace)
    if unknown := [name for name in request.ids if name not in repairs]:
        hint = "Its line may have changed. `promote-memory repair` lists those that are open."
        raise Refusal(f"There is no repair {unknown[0]}", hint, "not_found")
    named = (one.repair for name in dict.fromkeys(request.ids or repairs) for one in repairs[name])
    chosen = [change for change in named if change]
    if request.decline:
        decline(changes, dict.fromkeys(change.subject(workspace.files) for change in chosen))
        changes.messages.append("Left as it is. It is not mentioned again until its line changes.")
        return changes.plan("repair")
    change_lines(changes, chosen)
    changes.messages += [] if chosen else ["Nothing to repair."]
    return changes.plan("repair")
