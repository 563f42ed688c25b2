"""Runs a hook. It always exits 0: a fault is left for `status`, never shown to the conversation."""

from __future__ import annotations

import os
import sys

from promoter import disk, quick_json
from promoter.hooks import index
from promoter.hosts.claude_code import session
from promoter.hosts.claude_code.events import HookEvent, objection, reply
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.store import faults
from promoter.store.settings import load_settings, project_settings, settings_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from promoter.hooks.guard_verdict import Verdict

    Hook = Callable[[HookEvent, Project], dict[str, Any]]

MAX_EVENT_BYTES = 64 * 2**20
# No hook of this name will ever succeed, so any that does clears its fault.
_UNKNOWN = "unknown"


def run(hook: str, **from_above: Hook) -> int:
    """`from_above` are the hooks that need a front end's code."""
    context, hooks = this_process(), {**_HOOKS, **from_above}
    try:
        if hook.startswith("codex-"):
            from promoter.hooks import codex

            hooks.update(codex.HOOKS)
        elif hook.startswith("pi-"):
            from promoter.hooks import pi

            hooks.update(pi.HOOKS)
        if hook not in hooks:
            raise ValueError(f"there is no hook {hook!r}; there are: {', '.join(hooks)}")
        event = HookEvent(
            quick_json.loads(sys.stdin.buffer.read(MAX_EVENT_BYTES).decode(errors="replace"))
        )
        project = Project(context, session.launch_directory(context.variables) or event.directory)
        if output := hooks[hook](event, project):
            print(quick_json.dumps(output), flush=True)
        faults.clear(context.state_dir, hook, _UNKNOWN)
    except Exception as error:
        _leave_fault(context.state_dir, hook if hook in hooks else _UNKNOWN, error)
    return 0


def _failure(event: HookEvent, project: Project) -> dict[str, Any]:
    from promoter.hooks import failure
    from promoter.store import guard_progress

    context = project.context
    guard_progress.note_failure(context.state_dir, event.conversation, event.call_name())
    has_settings = disk.stamp(settings_path(context.state_dir))
    if has_settings and not load_settings(context)["hooks"]["failure"]:
        return {}
    advice = failure.respond(event, project, lambda: index.fixes(project, load_settings(context)))
    return reply("failure", advice)


def _guard(event: HookEvent, project: Project) -> dict[str, Any]:
    from promoter.hooks import guard
    from promoter.hosts.claude_code.tool_calls import actions_of

    def as_answer(verdict: Verdict) -> dict[str, Any]:
        return objection(verdict.asks, verdict.reason, verdict.for_the_user("/promote-memory"))

    directory = event.directory or project.directory
    actions = actions_of(event.tool, event.tool_input, directory, True, project.context.home)
    guard.enforce(event, actions, project, as_answer)
    return {}


def _start_from_a_server(project: Project) -> dict[str, Any]:
    from promoter import remote
    from promoter.refusal import Refusal

    try:
        primed = remote.call(project.context, "prime", {"lessons": True}, project.directory, 2)
    except Refusal as refusal:
        return reply("start", for_the_user=f"promote-memory: {refusal.message}.")
    return reply("start", primed["text"])


def _start(event: HookEvent, project: Project) -> dict[str, Any]:
    if event.is_after_compaction and not os.path.exists(event.transcript):
        from promoter.store import guard_progress

        guard_progress.note_compaction(project.state_dir, event.conversation)
    if project.context.variables.get("PROMOTER_URL"):
        return _start_from_a_server(project)
    from promoter.hooks import reminders

    try:
        settings = project_settings(project.context, project.root)
    except ImportError:
        return reply("start", for_the_user=reminders.before_set_up(event, project))
    if settings["sync_at_start"] and event.is_new_conversation:
        from promoter.hooks.background_sync import start_sync

        start_sync(project)
    reminds = settings["hooks"]["reminders"] and event.is_new_conversation
    if not (reminds or settings["hooks"]["prime"]):
        return {}
    known = index.start(project, settings)
    open_work = known["prime"] if settings["hooks"]["prime"] else ""
    return reply("start", open_work, reminders.at_start(project, known) if reminds else "")


def _stop(event: HookEvent, project: Project) -> dict[str, Any]:
    if event.is_repeated_stop or not disk.stamp(os.path.join(project.state_dir, "failures.db")):
        return {}
    settings = load_settings(project.context)
    if not settings["hooks"]["stop"]:
        return {}
    from promoter.hooks.stop_reminder import at_stop

    return reply("stop", for_the_user=at_stop(event, project, settings))


def _typed(event: HookEvent, project: Project) -> dict[str, Any]:
    from promoter.rules.scope import states_general_scope
    from promoter.store import typed_commands

    command, words = event.typed_command()
    digest, is_general = typed_commands.digest_of(words), states_general_scope(words)
    typed = typed_commands.Typed(event.turn, command, digest, is_general)
    typed_commands.record(project.context, event.conversation, typed)
    return {}


def _leave_fault(state_dir: str, hook: str, error: Exception) -> None:
    from contextlib import suppress

    from promoter.text.secrets import masked

    what = (
        faults.NOT_SET_UP if isinstance(error, ImportError) else f"{type(error).__name__}: {error}"
    )
    with suppress(Exception):
        faults.record(state_dir, hook, masked(what[:500]))


_HOOKS: dict[str, Hook] = {
    "failure": _failure,
    "guard": _guard,
    "start": _start,
    "stop": _stop,
    "typed": _typed,
}
