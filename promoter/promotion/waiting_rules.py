"""Rules that the user stated in conversations, and that do not load yet."""

from __future__ import annotations

from typing import NamedTuple

from promoter.editing.anchors import Anchor
from promoter.journal.entry import Entry
from promoter.lessons.lesson import Scope
from promoter.lessons.quotation import SAID, Quotation, quotations_in
from promoter.store.offers import item_id
from promoter.workspace.workspace import Workspace


class HeardRule(NamedTuple):
    """`quotes` are those of this run. `entry` is set for a rule that an earlier run filed.

    `against` is a rule that it contradicts and that stays, so it is only offered. `suggests` is the
    wider target that it would suit.
    """

    title: str
    rule: str
    quotes: list[Quotation]
    entry: Entry | None = None
    against: Anchor | None = None
    suggests: Scope | None = None

    @property
    def all_quotes(self) -> list[Quotation]:
        return sorted([*self.quotes, *(quotations_in(self.entry) if self.entry else ())])

    @property
    def conversations(self) -> int:
        return len({quote.conversation for quote in self.all_quotes})

    @property
    def was_taught_twice(self) -> bool:
        """A step that the user asks for up front may be meant for that time only."""
        return len({one.conversation for one in self.all_quotes if not one.is_up_front}) > 1

    @property
    def is_worth_an_offer(self) -> bool:
        return self.conversations > 1 or not all(one.is_up_front for one in self.all_quotes)

    @property
    def last_said(self) -> str:
        return max((quote.at for quote in self.all_quotes), default="")


def rule_item_id(entry: Entry) -> str:
    """Its handle changes with each further quotation. Where and when it was first said does not."""
    first_said = entry.first(SAID).partition(': "')[0]
    return item_id("r", f"{entry.title} {first_said}" if first_said else entry.handle)


def waiting_rules(workspace: Workspace) -> dict[str, HeardRule]:
    """Filed by earlier runs and not promoted, by handle."""
    promoted = {source.handle for lesson in workspace.lessons for source in lesson.sources}
    entries = (member.entry for member in workspace.members)
    return {
        entry.handle: _waiting(workspace, entry)
        for entry in entries
        if entry.status in ("heard", "new")
        and entry.handle not in promoted
        and quotations_in(entry)
    }


def _waiting(workspace: Workspace, entry: Entry) -> HeardRule:
    facts = next((offer.facts for offer in workspace.offers("heard", rule_item_id(entry))), {})
    against = Anchor(**facts["against"]) if facts.get("against") else None
    return HeardRule(entry.first("context"), entry.title, [], entry, against, facts.get("suggests"))
