"""A page's buttons. Each shows what a verb would change, and acts only on that very plan."""

from __future__ import annotations

from typing import Any

from promoter.editing.diff import render_diff
from promoter.refusal import Refusal
from promoter.store.plan import Plan
from promoter.web.caller import Caller


def act(caller: Caller, form: dict[str, str]) -> tuple[str, dict[str, Any]]:
    name, action = form.get("id", ""), form["action"]
    calls: dict[str, tuple[str, dict[str, Any]]] = {
        "accept": ("apply", {"ids": [name]}),
        "reword": ("edit", {"id": name, "rule": form.get("rule", "")}),
        "pin": ("edit", {"id": name, "pin": True}),
        "unpin": ("edit", {"id": name, "unpin": True}),
        "restore": ("edit", {"id": name, "restore": True}),
        "retire": ("retire", {"id": name, "reason": form.get("reason", "")}),
        "undo": ("undo", {}),
    }
    if action not in calls:
        raise Refusal("There is no such action", "Use a page's own buttons.", "not_found")
    verb, arguments = calls[action]
    try:
        if form.get("plan"):
            result = caller.call(verb, form["project"], arguments, agreed_plan=form["plan"])
            return "action.html", {"action": action, "is_done": True, **result}
    except Refusal as refusal:
        if refusal.code != "stale":
            raise
    plan = caller.preview(verb, form["project"], arguments)
    kept = {key: form[key] for key in ("id", "rule", "reason") if key in form}
    return "action.html", {
        "action": action,
        "has_changed": "plan" in form,
        "messages": plan.messages,
        "diff": plan.diff or _diff_of_notes(plan),
        "fields": {**kept, "plan": plan.id} if plan.events or plan.edits else None,
    }


def _diff_of_notes(plan: Plan) -> str:
    edits = ((note.edit(), note.before.text if note.before else "") for note in plan.notes)
    return "\n".join(render_diff(edit, before) for edit, before in edits if edit)
