"""What pi's extension asks: memory at the start, the fix at a failed command, and guards."""

from __future__ import annotations

from promoter.hooks import index
from promoter.hosts.claude_code.events import HookEvent
from promoter.hosts.claude_code.project import Project
from promoter.hosts.pi.events import PiEvent
from promoter.store import guard_progress, last_days
from promoter.store.settings import load_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from promoter.hooks.guard_verdict import Verdict

# The default budgets of MEMORY.md and CLAUDE.md, whose lessons Claude Code loads by itself.
_ROOM_FOR_LESSONS = 20_000
_TOOL = "the `remember` tool"


def _start(event: HookEvent, project: Project) -> dict[str, Any]:
    last_days.record_agent(project.context, "pi")
    if not load_settings(project.context)["hooks"]["prime"]:
        return {}
    from promoter.verbs.prime import prime
    from promoter.workspace.workspace import Workspace

    workspace = Workspace(project)
    budget = workspace.settings["prime_characters"] + _ROOM_FOR_LESSONS
    return {"text": prime(workspace, True, budget)}


def _failure(event: HookEvent, project: Project) -> dict[str, Any]:
    from promoter.hooks.failure import respond

    guard_progress.note_failure(project.state_dir, event.conversation, event.call_name())
    settings = load_settings(project.context)
    if not settings["hooks"]["failure"]:
        return {}
    text = respond(PiEvent(event), project, lambda: index.fixes(project, settings), _TOOL)
    return {"text": text}


def _guard(event: HookEvent, project: Project) -> dict[str, Any]:
    from promoter.hooks import guard

    actions = PiEvent(event).actions(project.context.home)
    guard.enforce(event, actions, project, _as_answer, is_claude=False)
    return {}


def _as_answer(verdict: Verdict) -> dict[str, Any]:
    return {
        "question": verdict.reason * verdict.asks,
        "reason": verdict.as_denial("the user did not agree to it"),
        "for_the_user": verdict.for_the_user("promote-memory"),
    }


def _compacted(event: HookEvent, project: Project) -> dict[str, Any]:
    guard_progress.note_compaction(project.state_dir, event.conversation)
    return {}


HOOKS = {
    "pi-start": _start,
    "pi-failure": _failure,
    "pi-guard": _guard,
    "pi-compacted": _compacted,
}
