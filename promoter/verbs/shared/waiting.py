"""The end of a run's report: what waits in the inbox, and how to decide it where it is printed."""

from __future__ import annotations

from promoter.hosts.claude_code import session
from promoter.hosts.claude_code.project import Project
from promoter.inbox import listing
from promoter.inbox.item import Item
from promoter.store import tickets
from promoter.store.plan import Plan
from promoter.text.document import digest
from promoter.workspace.workspace import Workspace

_LISTED = 12


def what_waits(project: Project, plan: Plan) -> list[str]:
    """For a run that has landed."""
    items = listing.waiting(Workspace(project))
    if not items:
        return []
    listing.remember_numbers(project, items)
    new = [(n, item) for n, item in enumerate(items, 1) if item.id in plan.new_items]
    lines = [
        f"{len(items)} {'thing waits' if len(items) == 1 else 'things wait'} for your decision:"
    ]
    lines += [f"{number}. {_in_short(item)}" for number, item in new[:_LISTED]]
    if rules := [item.id for _, item in new if item.kind in ("rule", "fix")]:
        lines.append(_how_to_keep_all(project, items, rules))
    lines.append("To see them all, and decide each by its number: promote-memory inbox")
    return ["\n".join(lines)]


def _in_short(item: Item) -> str:
    words = "".join(f"\n    {line}" for line in item.evidence[:1])
    return f"{item.heading}: {item.text}{words}"


def _how_to_keep_all(project: Project, items: list[Item], rules: list[str]) -> str:
    offer = digest(project.root, *rules, length=6)
    tickets.save(project, offer, "drafts", {"items": [item.id for item in items], "new": rules})
    context = project.context
    is_typed_here = session.is_inside(context.variables) and context.can_ask
    in_a_shell = "" if is_typed_here else f" (in a shell: promote-memory scan --accept {offer})"
    return f"To keep all the new rules: /promote-memory accept {offer}{in_a_shell}"
