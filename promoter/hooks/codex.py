"""Codex's hooks: memory at the start, the fix at a failed command, and guards."""

from __future__ import annotations

from promoter.hooks import index
from promoter.hosts.claude_code.events import HookEvent
from promoter.hosts.claude_code.project import Project
from promoter.hosts.codex.events import CodexEvent, added_context, denial
from promoter.hosts.codex.limits import HOOK_CONTEXT_BYTES
from promoter.store import guard_progress, last_days
from promoter.store.settings import load_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from promoter.hooks.guard_verdict import Verdict

_TOOL = "the `add` tool of the promote-memory MCP server, as `text`"


def _start(given: HookEvent, nearby: Project) -> dict[str, Any]:
    context = nearby.context
    last_days.record_agent(context, "codex")
    if given.is_after_compaction:
        guard_progress.note_compaction(context.state_dir, given.conversation)
    if not load_settings(context)["hooks"]["prime"]:
        return {}
    from promoter.verbs.prime import prime
    from promoter.workspace.workspace import Workspace

    workspace = Workspace(Project(context, CodexEvent(given).starting_directory()))
    text = prime(workspace, True, HOOK_CONTEXT_BYTES)
    # The budget is in characters, and Codex counts bytes.
    while (size := len(text.encode(errors="replace"))) > HOOK_CONTEXT_BYTES:
        text = prime(workspace, True, len(text) * HOOK_CONTEXT_BYTES // size)
    return added_context("SessionStart", text)


def _failure(given: HookEvent, nearby: Project) -> dict[str, Any]:
    event = CodexEvent(given)
    if not any(event.failed_command()):
        return {}
    from promoter.hooks import failure

    guard_progress.note_failure(nearby.state_dir, event.conversation, event.call_name())
    settings = load_settings(nearby.context)
    if not settings["hooks"]["failure"]:
        return {}
    project = Project(nearby.context, event.starting_directory())
    advice = failure.respond(event, project, lambda: index.fixes(project, settings), _TOOL)
    return added_context("PostToolUse", advice)


def _guard(given: HookEvent, nearby: Project) -> dict[str, Any]:
    from promoter.hooks import guard
    from promoter.hosts.codex.tool_calls import actions_of

    event, context = CodexEvent(given), nearby.context
    project = Project(context, event.starting_directory())
    directory = event.directory or project.directory
    actions = actions_of(event.tool, event.tool_input, directory, context.home)
    guard.enforce(event, actions, project, _as_denial, is_claude=False)
    return {}


def _as_denial(verdict: Verdict) -> dict[str, Any]:
    """Codex runs a call on `ask`, so a guard that would ask denies."""
    reason = verdict.as_denial("Codex cannot ask on a hook's behalf")
    verdict.asks = False
    return denial(reason, verdict.for_the_user("promote-memory"))


HOOKS = {"codex-start": _start, "codex-failure": _failure, "codex-guard": _guard}
