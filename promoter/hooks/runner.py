"""Runs a hook. It always exits 0: a fault is left for `status`, never shown to the conversation."""

from __future__ import annotations

import json
import os
import sys

from promoter import disk
from promoter.hooks import index
from promoter.hosts.claude_code.project import Project, state_dir
from promoter.store import faults
from promoter.store.settings import load_settings, settings_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_EVENT_BYTES = 4 * 2**20
# The host swaps longer context for a file and a preview.
MAX_CONTEXT = 10_000


def run(hook: str) -> int:
    try:
        event = json.loads(sys.stdin.buffer.read(MAX_EVENT_BYTES).decode(errors="replace"))
        # The event's own cwd follows the model's `cd`, but memory stays with the launch directory.
        project = Project(os.environ.get("CLAUDE_PROJECT_DIR") or event.get("cwd") or os.getcwd())
        if output := _HOOKS[hook](event, project):
            print(json.dumps(output), flush=True)
        faults.clear(project.state_dir, hook)
    except Exception as error:
        _leave_fault(hook, error)
    return 0


def _failure(event: dict[str, Any], project: Project) -> dict[str, Any]:
    from promoter.hooks import failure

    state = project.state_dir
    if disk.stamp(settings_path(state)) and not load_settings(state)["hooks"]["failure"]:
        return {}
    advice = failure.respond(event, project, lambda: index.fixes(project, load_settings(state)))
    return _context("PostToolUseFailure", advice)


def _start(event: dict[str, Any], project: Project) -> dict[str, Any]:
    from promoter.hooks import reminders

    try:
        settings = load_settings(project.state_dir)
    except ImportError:
        return reminders.before_set_up(event, project)
    reminds = settings["hooks"]["reminders"] and event.get("source", "startup") == "startup"
    if not (reminds or settings["hooks"]["prime"]):
        return {}
    known = index.start(project, settings)
    output = _context("SessionStart", known["prime"] if settings["hooks"]["prime"] else "")
    line = reminders.at_start(project, known) if reminds else ""
    return {**output, "systemMessage": line} if line else output


def _stop(event: dict[str, Any], project: Project) -> dict[str, Any]:
    from promoter.hooks import reminders

    if event.get("stop_hook_active") or not disk.stamp(f"{project.state_dir}/failures.db"):
        return {}
    settings = load_settings(project.state_dir)
    line = reminders.at_stop(event, project, settings) if settings["hooks"]["stop"] else ""
    return {"systemMessage": line} if line else {}


def _context(event_name: str, text: str) -> dict[str, Any]:
    specific = {"hookEventName": event_name, "additionalContext": text[:MAX_CONTEXT]}
    return {"hookSpecificOutput": specific} if text else {}


def _leave_fault(hook: str, error: Exception) -> None:
    from contextlib import suppress

    from promoter.text.secrets import masked

    what = (
        faults.NOT_SET_UP if isinstance(error, ImportError) else f"{type(error).__name__}: {error}"
    )
    with suppress(Exception):
        faults.record(state_dir(), hook if hook in _HOOKS else "unknown", masked(what[:500]))


_HOOKS = {"failure": _failure, "start": _start, "stop": _stop}
