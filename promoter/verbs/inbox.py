"""Lists what is waiting for your decision, or decides an item. `undo` takes a decision back.

  promote-memory inbox
  promote-memory inbox 1 keep
  promote-memory inbox 2 reword --rule 'Use pnpm, not npm'
  promote-memory inbox 3,4 drop

The actions are keep, drop and later. Some items also take reword, global, team or guard.
For a conflict, choose the rule that should stay: first or second."""

from __future__ import annotations

import textwrap
from typing import Annotated, Any, NamedTuple, TypedDict

from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.inbox import acting, listing
from promoter.inbox.item import Item
from promoter.refusal import Refusal, wrong_usage
from promoter.verbs.shared.changes import Changes, changes_as_text, changes_of, preview_as_text
from promoter.verbs.shared.options import DryRun, Flag, Word
from promoter.workspace.workspace import Workspace

_ON_SCREEN = 6


class Request(NamedTuple):
    id: Annotated[
        str, Word("an item's id, or its number in the last list; 1,3 for several", "ID")
    ] = ""
    action: Annotated[str, Word("what to do; without it, the item is shown in full", "ACTION")] = ""
    rule: Annotated[str, Flag("your own words for the rule")] = ""
    all: Annotated[bool, Flag("list every item, also those that you put off")] = False
    dry_run: DryRun = False


class Row(TypedDict):
    """`labels` names each action's effect, and `diffs` has the change that it would make.

    `wording` is what `reword` starts from, and `show` the rule that the item is about.
    """

    id: str
    number: int | None
    kind: str
    heading: str
    text: str
    condition: str
    evidence: list[str]
    where: str
    suggested: str | None
    sides: list[dict[str, str]]
    actions: list[str]
    labels: dict[str, str]
    diffs: dict[str, str]
    is_postponed: bool
    wording: str
    evidence_digest: str
    show: str | None


class Listing(TypedDict):
    items: list[Row]
    postponed: int
    is_whole: bool


class Result(Changes):
    dry_run: bool


def run(context: Context, project: Project, request: Request) -> Listing | Result:
    if request.action:
        return _acted(project, request)
    if request.rule or request.dry_run:
        raise wrong_usage("--rule and --dry-run go with an ID and an ACTION")
    workspace = Workspace(project)
    if request.id:
        found = [listing.find(workspace, name) for name, _ in _named(project, request.id)]
        if None in found:
            raise Refusal(
                "That item is no longer in the inbox",
                "`promote-memory inbox` lists what is waiting.",
                "stale",
            )
        rows = [row_of(item, None) for item in found if item]
        return {"items": rows, "postponed": 0, "is_whole": True}
    states = [(item, listing.state_of(workspace, item)) for item in listing.every_item(workspace)]
    shown = [
        (item, s) for item, s in states if s == "waiting" or (s == "postponed" and request.all)
    ]
    if not context.is_dry_run:
        listing.remember_numbers(project, [item for item, _ in shown])
    return {
        "items": [row_of(item, n, s == "postponed") for n, (item, s) in enumerate(shown, 1)],
        "postponed": sum(state == "postponed" for _, state in states),
        "is_whole": request.all,
    }


def may_ask(request: Request) -> bool:
    return bool(request.action)


def row_of(item: Item, number: int | None, is_postponed: bool = False) -> Row:
    labels = acting.labels_of(item)
    return {
        "id": item.id,
        "number": number,
        "kind": item.kind,
        "heading": item.heading,
        "text": item.text,
        "condition": item.condition,
        "evidence": [*item.all_evidence, *(f'{side.place}: "{side.text}"' for side in item.sides)],
        "where": item.where,
        "suggested": item.suggested or None,
        "sides": [side._asdict() for side in item.sides],
        "actions": list(labels),
        "labels": labels,
        "diffs": acting.diffs_of(item),
        "is_postponed": is_postponed,
        "wording": item.wording,
        "evidence_digest": item.evidence_digest,
        "show": item.rule or None,
    }


def as_text(result: dict[str, Any]) -> str:
    if "items" not in result:
        done: Any = result
        return preview_as_text("inbox", done) if result["dry_run"] else changes_as_text(done)
    rows = result["items"]
    shown = rows if result["is_whole"] else rows[:_ON_SCREEN]
    parts = [_row_as_text(row) for row in shown] or ["Nothing waits for your decision."]
    hidden = len(rows) - len(shown) + (0 if result["is_whole"] else result["postponed"])
    closing = (
        [f"{hidden} more, including any that you put off: promote-memory inbox --all"]
        if hidden
        else []
    )
    if shown and shown[0]["number"]:
        closing.append(f"To decide: promote-memory inbox 1 {shown[0]['actions'][0]}")
        changes = (row["number"] for row in shown if row["diffs"])
        closing += [f"To see a change first: promote-memory inbox {n}" for n in changes][:1]
    return "\n\n".join([*parts, "\n".join(closing)]).rstrip()


def _row_as_text(row: Row) -> str:
    put_off = " (put off)" * row["is_postponed"]
    head = f"{row['number'] or row['id']}. {row['heading']}{put_off}"
    condition = f"{row['condition']}: " * bool(row["condition"])
    lines = [] if row["sides"] else [condition + row["text"]]
    order = ("first: ", "second: ")[: len(row["sides"])]
    starts = [""] * (len(row["evidence"]) - len(order)) + list(order)
    lines += [start + line for start, line in zip(starts, row["evidence"])]
    lines += [f"In {row['where']}"] if row["diffs"] and row["where"] else []
    lines += [f"Suggested: {row['suggested']}"] if row["suggested"] else []
    actions = (a if a == label else f"{a} ({label})" for a, label in row["labels"].items())
    body = textwrap.indent("\n".join([*lines, f"Actions: {', '.join(actions)}"]), "   ")
    diffs = (f"\nWith `{action}`:\n{diff}" for action, diff in row["diffs"].items())
    return "\n".join([head, body, *(() if row["number"] else diffs)])


def _named(project: Project, names: str) -> list[tuple[str, str]]:
    return [
        listing.numbered(project, int(name)) if name.isdecimal() else (name.lower(), "")
        for name in dict.fromkeys(names.replace(",", " ").split())
    ]


def _acted(project: Project, request: Request) -> Result:
    named = _named(project, request.id)
    if not named or (named[1:] and request.rule):
        raise wrong_usage("give one ID before the ACTION, or several without --rule")
    parts: list[Changes] = []
    for item_id, evidence in named:
        try:
            parts.append(
                changes_of(acting.act(project, item_id, request.action, request.rule, evidence))
            )
        except Refusal as refusal:
            refusal.hint += "".join(f"\nBefore that: {part['messages'][0]}" for part in parts)
            raise
    return {
        "changes": [change for part in parts for change in part["changes"]],
        "files": list(dict.fromkeys(file for part in parts for file in part["files"])),
        "messages": [message for part in parts for message in part["messages"]],
        "diff": "\n".join(part["diff"] for part in parts if part["diff"]),
        "dry_run": request.dry_run,
    }
