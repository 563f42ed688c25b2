"""What a run offers and the user may accept: rules heard once, and drafts of recurring errors."""

from __future__ import annotations

from typing import Any

from promoter.editing.filing import Filing
from promoter.hosts.claude_code.project import Project
from promoter.journal.composing import NewEntry
from promoter.journal.entry import Entry
from promoter.lessons.quotation import SEPARATOR, quotations_in
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Decision, Selection
from promoter.refusal import Refusal
from promoter.store import tickets
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.text.document import digest
from promoter.workspace.workspace import Workspace


def offer(
    project: Project, heard: list[Entry], drafts: list[dict[str, Any]], is_dry_run: bool
) -> list[str]:
    """The lines for the report. A dry run has filed nothing, so only its drafts can be accepted."""
    lines = []
    for number, entry in enumerate(heard, 1):
        label = "-" if is_dry_run else f"{number}."
        quotations = quotations_in(entry)
        is_repeated = len({one.conversation for one in quotations}) > 1
        said = "Said more than once" if is_repeated else "Said once"
        lines.append(
            f"{label} {said}: {entry.title}\n    {SEPARATOR.join(one.shown for one in quotations)}"
        )
    heard = [] if is_dry_run else heard
    for number, draft in enumerate(drafts, len(heard) + 1):
        cause, solution = draft["fields"]["cause"], draft["fields"]["solution"]
        lines.append(
            f"{number}. Keeps failing: {draft['title']}\n"
            f"    Root cause: {cause}\n    Solution: {solution}"
        )
    if not (heard or drafts):
        return lines
    facts = {"heard": [entry.id for entry in heard], "drafts": drafts}
    ticket_id = digest(project.root, repr(heard), repr(drafts), length=6)
    tickets.save(project, ticket_id, "drafts", facts)
    how = (
        f"To accept them: /promote-memory accept {ticket_id}, or add the numbers of some "
        f"(in a shell: promote-memory scan --accept {ticket_id})"
    )
    return ["\n".join([*lines, how])]


def accept(here: Project, ticket_id: str, only: str) -> Plan:
    ticket = tickets.load(here.context, ticket_id, "drafts") or {}
    offered = [*ticket.get("heard", ()), *ticket.get("drafts", ())]
    if not offered:
        hint = "Give the id that /promote-memory printed with its offer."
        raise Refusal(f"There are no drafts under {ticket_id}", hint, "not_found")
    taken = [offered[index] for index in picked(only, len(offered))] if only else offered
    project = tickets.project_of(ticket, here)
    return carry_out(project, lambda: _plan(Workspace(project), taken))


def picked(only: str, count: int) -> list[int]:
    """The indexes that numbers such as 1,3 stand for."""
    numbers = dict.fromkeys([] if only == "none" else only.replace(",", " ").split())
    if wrong := [n for n in numbers if n not in map(str, range(1, count + 1))]:
        hint = f"Give numbers from 1 to {count}, such as 1,3."
        raise Refusal(f"There is no number {wrong[0]}", hint, "not_found")
    return [int(number) - 1 for number in numbers]


def _plan(workspace: Workspace, taken: list[Any]) -> Plan:
    drafts = [
        NewEntry("error", one["title"], one["fields"]) for one in taken if isinstance(one, dict)
    ]
    filing = Filing(workspace, drafts)
    filing.changes.messages += ["Run /promote-memory to promote the errors."] if drafts else []
    names = [one for one in taken if isinstance(one, str)]
    if not names:
        return filing.plan()
    after = filing.workspace_after()
    entries = [entry for entry in after.entries if entry.id in names]
    wording = {e.handle: Decision("promote", e.first("context"), e.title) for e in entries}
    promotion = Promotion(after, Selection(ids=names), wording)
    plan = filing.followed_by(promotion.plan())
    verdicts = (promotion.judge.verdicts[entry.handle] for entry in entries)
    said = (f"Promoted: {v.lesson}" if v.lesson else f"{v.entry.id}: {v.reason}" for v in verdicts)
    return plan._replace(messages=(*said, *plan.messages))
