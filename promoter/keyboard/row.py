"""The one row above the prompt, with which noticing offers something, and what its keys do."""

from __future__ import annotations

from collections.abc import Collection

from promoter.hosts.claude_code.project import Project
from promoter.inbox import acting, listing
from promoter.inbox.item import Item
from promoter.keyboard import pane, screens
from promoter.keyboard.step import Row, State, Step
from promoter.promotion.waiting_rules import HeardRule, rule_item_id
from promoter.refusal import Refusal
from promoter.text.inert import as_typed
from promoter.workspace.rules_in_force import rules_in_force
from promoter.workspace.workspace import Workspace

_ACTIONS = {"k": "keep", "d": "drop"}
_LONGEST_RULE = 120


def for_new_rules(workspace: Workspace, ids: Collection[str]) -> Row | None:
    """It offers the first. A rule that is shown whole can be kept from the row itself."""
    items = _waiting(workspace, ids)
    if not items:
        return None
    item, more = items[0], f" ({len(items) - 1} more in the inbox)" * bool(items[1:])
    if item.sides:
        text = f'"{item.sides[0].text}" contradicts a rule that loads.{more}'
        return _row(text, {"o": "decide"}, item)
    where = " in every project" * (item.kind == "global")
    keys = {"k": "keep", "r": "reword", "d": "drop", "o": "show more"}
    return _row(f'Remember "{item.text}"{where}?{more}', keys, item)


def for_waiting_rule(workspace: Workspace, rule: HeardRule) -> Row | None:
    """It was offered before, so it is not offered again. A dropped one gets no row at all."""
    assert rule.entry
    name = rule_item_id(rule.entry)
    if any(hold.endswith(name) for hold in workspace.holds):
        return None
    text = f'Said again: "{_short(rule.rule)}" The next /promote-memory promotes it.'
    return next((_row(text, {"o": "show it"}, item) for item in _waiting(workspace, [name])), None)


def for_broken_rule(workspace: Workspace, rule_text: str) -> Row | None:
    rule = next((one for one in rules_in_force(workspace.lines) if one.text == rule_text), None)
    if not rule:
        return None
    text = f'Said again, though it loads: "{_short(rule.text)}"'
    items = (item for item in listing.waiting(workspace) if item.kind == "guard")
    if guard := next((item for item in items if item.text == as_typed(rule.text)), None):
        return _row(text, {"o": "see a guard for it"}, guard)
    if rule.lesson:
        return screens.row(text, {"r": "reword it"}, {"lesson": rule.lesson.id})
    return screens.row(f"{text} /tidy-memory can make it clearer.", {}, {})


def chosen(project: Project, state: State, key: str) -> Step:
    if "lesson" in state:
        return pane.rewording_lesson(project, state["lesson"])
    if key not in _ACTIONS:
        return pane.on_item(project, state["item"], is_rewording=key == "r")
    plan = acting.act(project, state["item"], _ACTIONS[key], evidence=state["evidence"])
    return {"state": None, "row": screens.row(f"✓ {plan.messages[0]}", {}, {})}


def refused(refusal: Refusal) -> Step:
    text = " ".join(line["text"] for line in screens.refused(refusal))
    return {"state": None, "row": screens.row(text, {}, {})}


def _waiting(workspace: Workspace, ids: Collection[str]) -> list[Item]:
    items = listing.waiting(workspace) if ids else []
    return [item for item in items if item.id in ids or item.stands_for in ids]


def _row(text: str, keys: dict[str, str], item: Item) -> Row:
    return screens.row(text, keys, {"item": item.id, "evidence": item.evidence_digest})


def _short(rule: str) -> str:
    text = as_typed(rule)
    return text if len(text) <= _LONGEST_RULE else f"{text[:_LONGEST_RULE].rpartition(' ')[0]}…"
