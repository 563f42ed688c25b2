"""Before a tool call: whether a guard objects to it. For any agent."""

from __future__ import annotations

import os

from promoter import disk, git
from promoter.context import Context
from promoter.hooks import index
from promoter.hooks.guard_verdict import ASK, FORBID, REMIND, SEND_BACK, Objection, Verdict
from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.tool_calls import actions_of
from promoter.rules.guard_matching import MATCHED, Call, Check
from promoter.store.cache import short_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from promoter.hooks.guard_history import History
    from promoter.hosts.action import Action
    from promoter.hosts.claude_code.call_log import LoggedCall
    from promoter.hosts.claude_code.events import HookEvent
    from promoter.rules.guard_matching import Meaning


def verdict_on(
    event: HookEvent, actions: Sequence[Action], project: Project, is_claude: bool = True
) -> Verdict | None:
    """Another agent has no transcript that we read, and none of the tools that a guard names."""
    rows = {
        row["key"]: row
        for row in index.guards(project)
        if is_claude or not row["guard"].keys() & {"tool", "needs_tool"}
    }
    checks = {
        key: Check(row["guard"], row["is_global"], row["is_wide"]) for key, row in rows.items()
    }
    places = _Places(project)
    directory = event.directory or project.directory
    meanings = _meanings(checks, Call(event.tool, directory, actions, places.has, places.branch_in))
    remembering = {key: check for key, check in checks.items() if _needs_history(check)}
    objections = [
        _objection(rows[key], checks[key], [])
        for key, meaning in meanings.items()
        if meaning[0] == MATCHED and key not in remembering
    ]
    meanings = {key: meaning for key, meaning in meanings.items() if key in remembering}
    if not meanings or any(one.response == FORBID for one in objections):
        return Verdict(objections) if objections else None

    from promoter.hooks.guard_history import History

    def meanings_of(past: LoggedCall) -> dict[str, Meaning]:
        folder = past.directory or project.directory
        done = actions_of(past.tool, past.input, folder, False, project.context.home)
        return _meanings(
            remembering, Call(past.tool, folder, done, places.has, lambda _: past.branch)
        )

    transcript = event.transcript if is_claude else ""
    call_id, call = event.call_id if transcript else _digest(event), _digest(event)
    with History(
        project.state_dir, event.conversation, transcript, remembering, meanings_of
    ) as history:
        fired = {
            key: _objection(rows[key], checks[key], occasion.unmet)
            for key, occasion in history.fired(call_id, meanings).items()
        }
        verdict = _decided(objections, fired, history, call)
        # A call that the user is asked about may run, and then a step in it counts.
        if not verdict or (verdict.asks and transcript):
            history.let_pass(call_id, meanings)
    return verdict


def note_failure(event: HookEvent, project: Project) -> None:
    """For an agent with no transcript that we read: the command meets no need."""
    from promoter.store import guard_progress

    if guard_progress.load(project.state_dir, event.conversation):
        from promoter.hooks.guard_history import History

        with History(project.state_dir, event.conversation, "", {}, lambda _: {}) as history:
            history.forget(_digest(event))


def count(verdict: Verdict, context: Context, conversation: str) -> None:
    from promoter.store.guard_fires import GuardFires

    fires = GuardFires(context, writing=True)
    try:
        fires.count(verdict.lesson_ids, conversation, context.clock.now())
    finally:
        fires.close()


def _decided(
    others: list[Objection], fired: dict[str, Objection], history: History, call: str
) -> Verdict | None:
    for key, objection in fired.items():
        if objection.response == SEND_BACK and history.is_looping(key, call):
            objection.response, objection.is_after_denials = ASK, True
    if not (others or fired):
        return None
    verdict = Verdict([*others, *fired.values()])
    for key, objection in fired.items():
        if objection in verdict.deciding and objection.response == REMIND:
            history.note_reminder(key)
        elif objection in verdict.deciding and objection.response == SEND_BACK:
            history.note_denial(key, call)
    return verdict


def _meanings(checks: dict[str, Check], call: Call) -> dict[str, Meaning]:
    return {key: meaning for key, check in checks.items() if (meaning := check.meaning_of(call))}


def _needs_history(check: Check) -> bool:
    return bool(check.needs or check.guard.keys() & {"after_edit", "remind"})


def _objection(row: dict[str, Any], check: Check, unmet: list[int]) -> Objection:
    response = SEND_BACK if unmet else FORBID
    response = ASK if check.guard.get("ask") else REMIND if check.guard.get("remind") else response
    return Objection(row["id"], row["rule"], response, [check.needs[index] for index in unmet])


def _digest(event: HookEvent) -> str:
    """The same for a call that is made again, though Claude describes it anew."""
    given = event.tool_input
    return short_name(str(given.get("command") or given.get("file_path") or given))


class _Places:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._known: dict[str, bool] = {}

    def has(self, path: str) -> bool:
        """Any worktree of the project, but not another repository, even one inside it."""
        if path not in self._known:
            tree, root = git.work_tree(os.path.realpath(path)), self._project.root
            if os.path.exists(os.path.join(tree, ".git")):
                self._known[path] = disk.is_same(git.main_tree(tree), root)
            else:
                self._known[path] = disk.is_inside(tree, root)
        return self._known[path]

    def branch_in(self, folder: str) -> str:
        return git.branch(git.work_tree(os.path.realpath(folder)), self._project.context.variables)
