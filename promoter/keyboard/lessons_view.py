"""The pane on the lessons in force: a list, in which one is reworded, retired or undone."""

from __future__ import annotations

from promoter.hosts.claude_code.project import Project
from promoter.inbox.places import target_name
from promoter.keyboard import screens
from promoter.keyboard.step import ENTER, Line, State
from promoter.lessons.lesson import Lesson
from promoter.refusal import Refusal
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.text.inert import as_typed
from promoter.workspace.lesson_quotations import quotations_of
from promoter.workspace.workspace import Workspace


def drawn(workspace: Workspace, state: State) -> tuple[dict[str, str], list[Line]]:
    """The keys and the lines. What they show is noted in the state, for the next key."""
    lessons = _in_force(workspace)
    if not lessons:
        state["draft"] = None
        return {"w": "followed", "i": "inbox"}, screens.no_lessons()
    ids = [lesson.id for lesson in lessons]
    if state["draft"] is not None and state["shown"]["id"] in ids:
        state["at"]["lessons"] = ids.index(state["shown"]["id"])
    at = state["at"]["lessons"] = state["at"]["lessons"] % len(lessons)
    lesson = lessons[at]
    if state.get("shown", {}).get("id") != lesson.id:
        state["draft"] = None
    state["shown"] = {"id": lesson.id, "text": lesson.text, "wording": as_typed(lesson.rule)}
    keys = {"r": "reword", "x": "retire", "z": "undo"}
    keys.update({"n": "next", "p": "previous"} if lessons[1:] else {}, w="followed", i="inbox")
    placement = workspace.lines.placement(lesson)
    where = f"{target_name(workspace, lesson.target)}, since {lesson.promoted[:10]}"
    details = [
        f"In {where}" if placement and placement.is_loaded else f"Does not load from {where}",
        *["Retiring it also removes its guard."] * bool(lesson.guard),
        *[f"You said, {one.shown}" for one in quotations_of(lesson, workspace) if one.text][-1:],
    ]
    return keys, screens.lessons([as_typed(one.text) for one in lessons], at, details)


def decide(project: Project, state: State, key: str, text: str) -> list[str]:
    shown = state["shown"]

    def make_plan() -> Plan:
        workspace = Workspace(project)
        if (shown["id"], shown["text"]) not in ((one.id, one.text) for one in _in_force(workspace)):
            message = "That lesson has changed since it was shown, or is gone"
            raise Refusal(message, "Nothing was written.", "stale")
        return _plan(workspace, shown["id"], key, text)

    plan = carry_out(project, make_plan)
    if key == "z":
        # An undo cannot be taken back, and `u` must not reach past it.
        state["steps"].clear()
        return [f'Undone: "{as_typed(shown["text"])}"', *plan.messages[1:]]
    if plan.run_id:
        state["steps"].append({"view": "lessons", "run": plan.run_id, "id": shown["id"]})
    return ["Reworded." if key == ENTER else f'Retired: "{as_typed(shown["text"])}"']


def return_to(project: Project, state: State, step: State) -> None:
    ids = [lesson.id for lesson in _in_force(Workspace(project))]
    state["at"]["lessons"] = ids.index(step["id"]) if step["id"] in ids else 0


def _in_force(workspace: Workspace) -> list[Lesson]:
    """The newest first. A note that only carries a guard for the user's own line is no lesson."""
    lessons = (lesson for lesson in workspace.live_lessons if not lesson.their_file)
    return sorted(lessons, key=lambda lesson: (lesson.promoted, lesson.id), reverse=True)


def _plan(workspace: Workspace, lesson_id: str, key: str, text: str) -> Plan:
    if key == "z":
        from promoter.editing.reversal.choice import reversal

        return reversal(workspace, lesson_id)
    from promoter.verbs import edit, retire

    if key == ENTER:
        return edit.plan_for(workspace, edit.Request(lesson_id, rule=text))
    return retire.plan_for(workspace, retire.Request(lesson_id, "you retired it in the pane"))
