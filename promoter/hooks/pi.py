"""What pi's extension asks: memory at the start, the fix at a failed command, and guards."""

from __future__ import annotations

import json

from promoter.hooks import index
from promoter.hosts.claude_code.events import HookEvent
from promoter.hosts.claude_code.project import Project
from promoter.hosts.pi.events import PiEvent
from promoter.store import agents_seen
from promoter.store.settings import load_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The default budgets of MEMORY.md and CLAUDE.md, whose lessons Claude Code loads by itself.
_ROOM_FOR_LESSONS = 20_000
_TOOL = "the `remember` tool"


def _start(event: HookEvent, project: Project) -> dict[str, Any]:
    agents_seen.see(project.context, "pi")
    if not load_settings(project.context)["hooks"]["prime"]:
        return {}
    from promoter.verbs.prime import prime
    from promoter.workspace.workspace import Workspace

    workspace = Workspace(project)
    budget = workspace.settings["prime_characters"] + _ROOM_FOR_LESSONS
    return {"text": prime(workspace, True, budget)}


def _failure(event: HookEvent, project: Project) -> dict[str, Any]:
    from promoter.hooks.failure import respond
    from promoter.hooks.guard import note_failure

    note_failure(event, project)
    settings = load_settings(project.context)
    if not settings["hooks"]["failure"]:
        return {}
    text = respond(PiEvent(event), project, lambda: index.fixes(project, settings), _TOOL)
    return {"text": text}


def _guard(event: HookEvent, project: Project) -> dict[str, Any]:
    from promoter.hooks import guard

    actions = PiEvent(event).actions(project.context.home)
    if verdict := guard.verdict_on(event, actions, project, is_claude=False):
        way_off = verdict.for_the_user("promote-memory")
        # Printed first, so that it stands even if it cannot be counted.
        answer = {
            "question": verdict.reason * verdict.asks,
            "reason": verdict.as_denial("the user did not agree to it"),
            "for_the_user": way_off,
        }
        print(json.dumps(answer), flush=True)
        guard.count(verdict, project.context, event.conversation)
    return {}


HOOKS = {"pi-start": _start, "pi-failure": _failure, "pi-guard": _guard}
