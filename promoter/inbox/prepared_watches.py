"""The run that offers a rule also writes its watch, which starts when the rule is kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from promoter.journal.entry import Entry
from promoter.promotion.waiting_rules import rule_item_id
from promoter.store import gate
from promoter.store.offers import Offer
from promoter.store.plan import Plan
from promoter.workspace import watches
from promoter.workspace.guards import statement_key
from promoter.workspace.rules_in_force import rule_of
from promoter.workspace.workspace import Workspace


def watches_prepared_for(
    workspace: Workspace, entries: Sequence[Entry], plan: Plan, wording: str
) -> Iterator[Offer]:
    """Other words may mean another rule, so a reworded one is left to the next run."""
    if gate.answer(workspace.context, "changes_setting") != "yes":
        return
    lessons = [event.after for event in plan.events if event.after and not event.before]
    by_handle = {source.handle: lesson for lesson in lessons for source in lesson.sources}
    for entry in entries:
        lesson = by_handle.get(entry.handle)
        if not lesson or statement_key(wording or entry.title) != statement_key(entry.title):
            continue
        for offer in workspace.offers("heard", rule_item_id(entry)):
            if offer.facts.get("check"):
                yield watches.watch(lesson, offer.facts["check"])
            if "check" in offer.facts:
                yield watches.examined([rule_of(lesson)])
