"""The pane on the inbox: one item at a time, of any kind."""

from __future__ import annotations

from promoter.hosts.claude_code.project import Project
from promoter.inbox import acting, listing
from promoter.inbox.item import Item
from promoter.keyboard import screens
from promoter.keyboard.step import ENTER, Line, State
from promoter.store.copies import COPY_IS_KEPT
from promoter.workspace.workspace import Workspace

# Any other action has its first letter.
_KEYS = {"first": "1", "second": "2", "guard": "b", "remind": "m", "unwatch": "x"}


def queue_of(workspace: Workspace, with_postponed: bool) -> list[str]:
    items = listing.every_item(workspace)
    return [item.id for item in items if _is_open(workspace, item, with_postponed)]


def drawn(workspace: Workspace, state: State) -> tuple[dict[str, str], list[Line]]:
    """The keys and the lines. What they show is noted in the state, for the next key."""
    item, queue = _current(workspace, state), state["queue"]
    if not item:
        state["draft"] = None
        return {"f": "lessons", "w": "followed"}, screens.nothing_waits()
    if state.get("shown", {}).get("id") != item.id:
        state["draft"] = None
    labels, diffs = acting.labels_of(item), acting.diffs_of(item)
    keys = {name: _KEYS.get(name, name[0]) for name in labels}
    if item.kind == "setting":
        # One who keeps rule after rule must not agree to spending with the same key.
        keys["keep"] = "y"
    digests = {name: acting.changed_lines_digest(diffs.get(name, "")) for name in labels}
    state["shown"] = {
        "id": item.id,
        "wording": item.wording,
        "evidence": item.evidence_digest,
        "diffs": digests if item.shows_diff else {},
        "with_diff": list(diffs),
        "actions": {key: name for name, key in keys.items()},
        "lasting": [name for name, action in item.actions.items() if action.runs_itself],
    }
    row = {keys[name]: label for name, label in labels.items()}
    row.update({"n": "next", "p": "previous"} if queue[1:] else {}, f="lessons", w="followed")
    place = f"{state['at']['inbox'] + 1} of {len(queue)}"
    by_key = {keys[name]: diff for name, diff in diffs.items()}
    return row, screens.item(workspace.project, item, place, by_key)


def decide(project: Project, state: State, key: str, text: str) -> list[str]:
    shown, at = state["shown"], state["at"]["inbox"]
    name = "reword" if key == ENTER else shown["actions"][key]
    diff = shown["diffs"].get(name, "")
    plan = acting.act(project, shown["id"], name, text, shown["evidence"], diff)
    state["queue"].remove(shown["id"])
    if plan.run_id and name not in shown["lasting"]:
        state["steps"].append({"view": "inbox", "run": plan.run_id, "id": shown["id"], "at": at})
    else:
        state["steps"].clear()
    # Text that went in a diff that they chose is no surprise, and `u` brings it back.
    has_seen_it = name in shown["with_diff"] and bool(state["steps"])
    return [said for said in plan.messages if not (has_seen_it and COPY_IS_KEPT in said)]


def return_to(project: Project, state: State, step: State) -> None:
    queue = [name for name in state["queue"] if name != step["id"]]
    at = min(step["at"], len(queue))
    state["queue"], state["at"]["inbox"] = [*queue[:at], step["id"], *queue[at:]], at


def _current(workspace: Workspace, state: State) -> Item | None:
    """An earlier decision may have settled other items too, and those leave the queue here."""
    while queue := state["queue"]:
        at = state["at"]["inbox"] = state["at"]["inbox"] % len(queue)
        item = listing.find(workspace, queue[at])
        if item and _is_open(workspace, item, state["with_postponed"]):
            return item
        del queue[at]
    return None


def _is_open(workspace: Workspace, item: Item, with_postponed: bool) -> bool:
    standing = listing.state_of(workspace, item)
    return standing == "waiting" or (standing == "postponed" and with_postponed)
