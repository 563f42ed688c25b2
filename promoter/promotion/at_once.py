"""Promotes entries in the run that files them, and says of each where it went or why not."""

from __future__ import annotations

from promoter.editing.filing import Filing
from promoter.journal.entry import Entry
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Selection
from promoter.store import gate
from promoter.store.plan import PLAIN, WHEN_NAMED, Plan, UndoPolicy, Verdict
from promoter.workspace.workspace import Workspace


def filed_and_promoted(filing: Filing) -> Plan:
    workspace = filing.workspace_after()
    by_name = {(entry.file, entry.name): entry for entry in workspace.entries}
    entries = [by_name[subject.file, subject.name] for subject in filing.subjects]
    handles = {entry.handle for entry in entries}
    earlier = {entry.handle for entry in filing.workspace.entries}
    is_asked = gate.answer(workspace.context, "widens_lesson") == "asks"
    may_widen = handles - earlier if is_asked else set()
    promotion = Promotion(workspace, Selection(), only=handles, may_widen=may_widen)
    plan = filing.followed_by(promotion.plan())
    verdicts = promotion.judge.verdicts
    outcomes = (_outcome_message(entry, verdicts.get(entry.handle), workspace) for entry in entries)
    has_promoted = len(plan.events) > len(filing.changes.events)
    undo: UndoPolicy = PLAIN if has_promoted else WHEN_NAMED
    return plan._replace(verb="add", undo=undo, messages=(*plan.messages, *outcomes))


def _outcome_message(entry: Entry, verdict: Verdict | None, workspace: Workspace) -> str:
    if not verdict:
        is_primed = workspace.kinds[entry.kind].prime and workspace.settings["hooks"]["prime"]
        use = "each new conversation is told of it" if is_primed else "`search` finds it"
        return f"{entry.name} is a {entry.kind}, so it does not become a lesson; {use}."
    if verdict.target:
        path = workspace.files.target_path(verdict.target)
        return f"{entry.name} loads from the next conversation on, from {path}: {verdict.lesson}"
    if verdict.action == "done":
        return f"{entry.name} is {verdict.reason}."
    return f"{entry.name} is recorded, but will not load: {verdict.reason}"
