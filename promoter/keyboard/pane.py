"""Opens the pane, and gives each key to the list that it shows.

Its state has the `view`, the place in each list (`at`), the `queue` of items' ids, what was `shown`
of the current one, the `steps` that can be taken back, and a `draft` while words are being typed.
"""

from __future__ import annotations

import importlib
from typing import Any

from promoter.hosts.claude_code.project import Project
from promoter.keyboard import inbox_view, lessons_view, screens
from promoter.keyboard.step import ENTER, Line, State, Step
from promoter.refusal import Refusal
from promoter.verbs import door
from promoter.workspace.workspace import Workspace

_VIEWS = ("inbox", "lessons", "followed")
_MOVES = {"n": 1, "p": -1}


def opened(project: Project, with_postponed: bool = False) -> Step:
    workspace = Workspace(project)
    return _drawn(workspace, _first_state(workspace, with_postponed), [])


def on_item(project: Project, item_id: str, is_rewording: bool) -> Step:
    workspace = Workspace(project)
    state = _first_state(workspace, with_postponed=False)
    if item_id not in state["queue"]:
        raise Refusal("That is decided already", "Nothing was written.", "stale")
    state["at"]["inbox"] = state["queue"].index(item_id)
    step = _drawn(workspace, state, [])
    return pressed(project, step["state"] or {}, "r", "") if is_rewording else step


def rewording_lesson(project: Project, lesson_id: str) -> Step:
    workspace = Workspace(project)
    state = {**_first_state(workspace, with_postponed=False), "view": "lessons"}
    lessons_view.return_to(project, state, {"id": lesson_id})
    step = _drawn(workspace, state, [])
    is_there = state.get("shown", {}).get("id") == lesson_id
    return pressed(project, step["state"] or {}, "r", "") if is_there else step


def _view(name: str) -> Any:
    return importlib.import_module(f"promoter.keyboard.{name}_view")


def _first_state(workspace: Workspace, with_postponed: bool) -> State:
    queue = inbox_view.queue_of(workspace, with_postponed)
    state = {"view": "inbox", "at": dict.fromkeys(_VIEWS, 0), "queue": queue, "steps": []}
    return {**state, "draft": None, "with_postponed": with_postponed}


def what_waits(step: Step, has_counts: bool) -> str:
    """Empty if nothing does. The pane may cover it, so it must stay true after any decision."""
    if not (count := len((step["state"] or {})["queue"])):
        return ""
    things = "1 thing" if count == 1 else f"{count} things"
    uncounted = "\nWhat you keep there is not in the counts above." * has_counts
    opened = f"The pane opened on {things} to decide. /promote-memory inbox shows what is left."
    return opened + uncounted


def pressed(project: Project, state: State, key: str, text: str) -> Step:
    notice: list[Line] = []
    if key in state["keys"]:
        try:
            with door.as_refusals(project.context):
                notice = screens.news(_handled(project, state, key, text))
        except Refusal as refusal:
            notice = screens.refused(refusal)
    return _drawn(Workspace(project), state, notice)


def _handled(project: Project, state: State, key: str, text: str) -> list[str]:
    """Changes the state, and gives what is to be said."""
    view = state["view"]
    if key in _MOVES:
        state["at"][view] += _MOVES[key]
    elif key in ("f", "w"):
        state["view"] = "lessons" if key == "f" else "followed"
    elif key == "i":
        queue = inbox_view.queue_of(Workspace(project), state["with_postponed"])
        state.update(view="inbox", queue=queue)
    elif key == "u":
        return _taken_back(project, state)
    elif key == "r":
        state["draft"] = state["shown"]["wording"]
    else:
        if key == ENTER:
            # It stays in the input if it is refused.
            state["draft"] = text = " ".join(text.split())
        said = _view(view).decide(project, state, key, text) if text or key != ENTER else []
        state["draft"] = None
        return said
    return []


def _taken_back(project: Project, state: State) -> list[str]:
    from promoter.verbs.undo import undone

    step = state["steps"][-1]
    try:
        result = undone(project, "", step["run"])
    except Refusal as refusal:
        if refusal.code == "stale":
            state["steps"].pop()
        raise
    state["steps"].pop()
    state["view"] = step["view"]
    _view(step["view"]).return_to(project, state, step)
    stays = any(part["stays"] for part in result["parts"])
    said = "That could not all be taken back." if stays else "Took that back."
    return [said, *result["messages"][1:]]


def _drawn(workspace: Workspace, state: State, notice: list[Line]) -> Step:
    keys, lines = _view(state["view"]).drawn(workspace, state)
    lines = [*notice, screens.GAP, *lines]
    if state["draft"] is not None:
        pane = screens.with_input(state["draft"], lines)
        return {"state": {**state, "keys": [ENTER]}, "pane": pane}
    keys = {**keys, **({"u": "take back"} if state["steps"] else {})}
    pane = screens.with_keys(keys, lines)
    return {"state": {**state, "keys": list(keys)}, "pane": pane}
