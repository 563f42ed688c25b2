"""Carries out one decision on one item, as one run."""

from __future__ import annotations

from promoter.hosts.claude_code.project import Project
from promoter.inbox import listing
from promoter.inbox.item import Action, Item
from promoter.refusal import Refusal, wrong_usage
from promoter.store import offers
from promoter.store.plan import PLAIN, Event, Hold, Plan
from promoter.store.writer import carry_out
from promoter.text.document import digest
from promoter.workspace.workspace import Workspace

_TAKES_WORDS = ("keep", "reword", "global", "team", "first")


class _RunsItself(Exception):
    def __init__(self, action: Action) -> None:
        self.action = action


def labels_of(item: Item) -> dict[str, str]:
    """Every action that fits the item, with the words that name its effect."""
    labels = {name: action.label for name, action in item.actions.items()}
    return {**labels, "drop": labels.get("drop", item.drop_label), "later": "later"}


def diffs_of(item: Item) -> dict[str, str]:
    """By action, where the item changes existing text. What cannot be done says why."""
    diffs = {}
    for name in ("keep", "first", "second") if item.shows_diff else ():
        if name in item.actions:
            try:
                diffs[name] = item.actions[name].plan("").diff
            except Refusal as refusal:
                diffs[name] = f"It cannot be done now: {refusal.message}."
    return {name: diff for name, diff in diffs.items() if diff}


def changed_lines_digest(diff: str) -> str:
    """It stays the same when only the lines around the change have moved."""
    return digest(*(line for line in diff.split("\n") if line.startswith(("-", "+"))), length=8)


def act(
    project: Project, item_id: str, name: str, wording: str = "", evidence: str = "", diff: str = ""
) -> Plan:
    """`evidence` and `diff` are digests of what the user saw, if that is known."""

    def make_plan() -> Plan:
        workspace = Workspace(project)
        item = _current(workspace, item_id, evidence)
        if name in ("drop", "later") and name not in item.actions:
            return _dropped(item) if name == "drop" else _postponed(item, workspace.today)
        action = _action(item, name, wording)
        if action.runs_itself:
            raise _RunsItself(action)
        plan = action.plan(wording)
        if diff not in ("", changed_lines_digest(plan.diff)):
            raise _stale()
        events = plan.events or (Event(item.id, "declined", item.text),)
        return plan._replace(events=events, holds=(*plan.holds, _decided(item)), undo=PLAIN)

    try:
        return carry_out(project, make_plan)
    except _RunsItself as outside_the_lock:
        return outside_the_lock.action.plan(wording)


def _current(workspace: Workspace, item_id: str, evidence: str) -> Item:
    item = listing.find(workspace, item_id)
    if not item or evidence not in ("", item.evidence_digest):
        raise _stale()
    if listing.state_of(workspace, item) == "decided":
        hint = "`promote-memory undo` takes back your last decision."
        raise Refusal("That is decided already", hint, "stale")
    return item


def _action(item: Item, name: str, wording: str) -> Action:
    # An item's own kind names its proposal: `global` on a lesson that would suit every project.
    action = item.actions.get("keep" if name == item.kind else name)
    if not action:
        hint = f"It takes: {', '.join(labels_of(item))}."
        raise Refusal(f"`{name}` is not an action for this item", hint, "usage")
    if name == "reword" and not wording.strip():
        raise wrong_usage("`reword` needs the new words, as --rule TEXT")
    if wording and not (item.wording and name in _TAKES_WORDS):
        raise wrong_usage("--rule cannot be used with this item")
    return action


def _dropped(item: Item) -> Plan:
    declined = (Hold(subject, "declined", "you left it as it is") for subject in item.declines)
    said = "Left as it is" if item.declines else "Dropped"
    return Plan(
        "inbox",
        events=(Event(item.id, "declined", item.text),),
        holds=(_decided(item), *declined),
        messages=(f'{said}: "{item.text}"',),
    )


def _postponed(item: Item, today: str) -> Plan:
    return Plan(
        "inbox",
        events=(Event(item.id, "postponed", item.text),),
        holds=(Hold(offers.postponed(item.id), today, "you put it off"),),
        messages=(f'Put off for {listing.POSTPONED_DAYS} days: "{item.text}"',),
    )


def _decided(item: Item) -> Hold:
    return Hold(offers.decided(item.id), item.evidence_digest, "you decided it")


def _stale() -> Refusal:
    hint = "Nothing was written. `promote-memory inbox` shows the current list."
    return Refusal("That item has changed since it was shown, or is gone", hint, "stale")
