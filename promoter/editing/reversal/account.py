"""Describes what an undo covers: its run, and each lesson, line or entry in it."""

from __future__ import annotations

from contextlib import closing
from typing import TypedDict

from promoter.editing.reversal.runs import name_of
from promoter.store.history import History
from promoter.store.plan import Event, Plan
from promoter.workspace.lookup import lesson_named
from promoter.workspace.workspace import Workspace


class Part(TypedDict):
    """`action` is what the run did, if a run is meant. `stays`: the undo has to leave it."""

    id: str
    action: str
    text: str
    stays: bool


class Account(TypedDict):
    run: int | None
    run_name: str
    parts: list[Part]


def account_of(workspace: Workspace, plan: Plan, name: str) -> Account:
    reached = {event.subject for event in plan.events}
    if name and not (plan.events or plan.takes_back):
        lesson = lesson_named(name, workspace.groups())
        stays: Part = {"id": lesson.id, "action": "", "text": lesson.text, "stays": True}
        return {"run": None, "run_name": "", "parts": [stays]}
    if not plan.takes_back:
        parts: list[Part] = [{**_part(event, reached), "action": ""} for event in plan.events]
        return {"run": None, "run_name": "", "parts": parts}
    with closing(History(workspace.context)) as history:
        runs = history.runs_in_force(workspace.project.root)
        events = [event for run, event in history.events() if run.id == plan.takes_back]
    return {
        "run": plan.takes_back,
        "run_name": next((name_of(run) for run in runs if run.id == plan.takes_back), ""),
        "parts": [_part(event, reached) for event in events],
    }


def _part(event: Event, reached: set[str]) -> Part:
    lesson = event.after or event.before
    return {
        "id": event.subject,
        "action": event.action,
        "text": lesson.text if lesson else event.reason,
        "stays": bool(event.after) and event.subject not in reached,
    }
