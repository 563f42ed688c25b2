"""The pane on the counted rules, worst first. One key drops a wrong guard or watch."""

from __future__ import annotations

from promoter.editing.guarding import guard_or_watch_ended, lesson_for
from promoter.following.followed import Counted, Followed
from promoter.hosts.claude_code.project import Project
from promoter.keyboard import screens
from promoter.keyboard.step import Line, State
from promoter.refusal import Refusal
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.text.inert import as_typed
from promoter.verbs.shared.followed_text import about_one, what_is_not_counted
from promoter.workspace.workspace import Workspace

_BREACHES_SHOWN = 3


def drawn(workspace: Workspace, state: State) -> tuple[dict[str, str], list[Line]]:
    """The keys and the lines. What they show is noted in the state, for the next key."""
    followed = Followed(workspace)
    counted, others = followed.counted, what_is_not_counted(followed.not_counted)
    others += [f"Warning: {followed.warning}"] * bool(followed.warning)
    elsewhere = {"f": "lessons", "i": "inbox"}
    state["draft"] = None
    if not counted:
        return elsewhere, screens.nothing_counted(others)
    at = state["at"]["followed"] = state["at"]["followed"] % len(counted)
    row = counted[at].row
    state["shown"] = _identity(counted[at])
    keys = {"x": "drop its guard" if counted[at].guarded else "stop counting"}
    keys.update({"n": "next", "p": "previous"} if counted[1:] else {}, **elsewhere)
    _, *details = about_one(row, _BREACHES_SHOWN)
    written = f", written {row['written'][:10]}" if row["written"] else ""
    others.insert(0, f"{row['id']}{written}. A watch only counts; a guard stops the call.")
    rules = [(as_typed(one.row["text"]), one.row["summary"]) for one in counted]
    return keys, screens.followed(rules, at, details, others)


def decide(project: Project, state: State, key: str, text: str) -> list[str]:
    shown = state["shown"]

    def make_plan() -> Plan:
        workspace = Workspace(project)
        for one in Followed(workspace).counted:
            if _identity(one) == shown:
                return guard_or_watch_ended(workspace, lesson_for(workspace, one.rule))
        raise Refusal("That has changed since it was shown", "Nothing was written.", "stale")

    plan = carry_out(project, make_plan)
    if plan.run_id:
        state["steps"].append({"view": "followed", "run": plan.run_id, "id": shown["id"]})
    return list(plan.messages)


def return_to(project: Project, state: State, step: State) -> None:
    ids = [one.row["id"] for one in Followed(Workspace(project)).counted]
    state["at"]["followed"] = ids.index(step["id"]) if step["id"] in ids else 0


def _identity(one: Counted) -> dict[str, object]:
    row = one.row
    return {"id": row["id"], "text": row["text"], "flags": row["flags"], "guard": bool(one.guarded)}
