"""Before a tool call: whether a guard objects to it. For any agent."""

from __future__ import annotations

import os

from promoter import disk, git, quick_json
from promoter.context import Context
from promoter.hooks import index
from promoter.hooks.guard_verdict import ASK, FORBID, REMIND, SEND_BACK, Objection, Verdict
from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.tool_calls import actions_of
from promoter.rules.guard_matching import MATCHED, NEEDS, Call, Check

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from promoter.hooks.guard_history import History
    from promoter.hosts.action import Action
    from promoter.hosts.claude_code.call_log import LoggedCall
    from promoter.hosts.claude_code.events import HookEvent
    from promoter.rules.guard_matching import Guard, Meaning


def enforce(
    event: HookEvent,
    actions: Sequence[Action],
    project: Project,
    as_answer: Callable[[Verdict], dict[str, Any]],
    is_claude: bool = True,
) -> None:
    """Prints the answer itself, so that it stands whatever fault is raised afterwards."""

    def answer(verdict: Verdict | None) -> None:
        if verdict:
            print(quick_json.dumps(as_answer(verdict)), flush=True)
            _count(verdict, project.context, event.conversation)

    case = _GuardedCall(event, actions, project, is_claude)
    if not case.depends_on_history():
        return answer(_verdict(case.objections))
    from promoter.store import guard_progress

    try:
        verdict = guard_progress.update(project.state_dir, event.conversation, case.judged)
    except Exception:
        answer(case.judged_with_no_progress())
        raise
    return answer(verdict)


class _GuardedCall:
    """One call before the guards. `objections` are those that need no history."""

    def __init__(
        self, event: HookEvent, actions: Sequence[Action], project: Project, is_claude: bool
    ) -> None:
        self._event, self._project, self._places = event, project, _Places(project)
        # Another agent has no transcript that we read, and none of the tools that a guard names.
        self._transcript = event.transcript if is_claude else ""
        self._rows = {
            row["key"]: row
            for row in index.guards(project)
            if (is_claude or not row["guard"].keys() & {"tool", "needs_tool"})
            and _may_matter(row, actions)
        }
        self._checks = {
            key: Check(row["guard"], row["is_global"], row["is_wide"])
            for key, row in self._rows.items()
        }
        self._remembering = {
            key: one for key, one in self._checks.items() if _needs_history(one.guard)
        }
        directory, places = event.directory or project.directory, self._places
        call = Call(event.tool, directory, actions, places.has, places.branch_in)
        meanings = _meanings(self._checks, call)
        self._meanings = {key: one for key, one in meanings.items() if key in self._remembering}
        self.objections = [
            self._objection(key, [])
            for key, meaning in meanings.items()
            if meaning[0] == MATCHED and key not in self._remembering
        ]

    def depends_on_history(self) -> bool:
        return bool(self._meanings) and all(one.response != FORBID for one in self.objections)

    def judged(self, progress: dict[str, Any]) -> Verdict | None:
        """Brings `progress` up to date."""
        history = self._history(progress)
        fired = self._fired(history)
        for key, objection in fired.items():
            if history.is_looping(key):
                objection.ask_instead()
        verdict = _verdict([*self.objections, *fired.values()])
        for key, meaning in self._meanings.items():
            response = fired[key].response if verdict and fired.get(key) in verdict.deciding else -1
            if response == REMIND:
                history.note_reminder(key)
            elif response == SEND_BACK:
                history.note_denial(key)
            elif meaning[0] == MATCHED and key not in fired:
                history.forget_denials(key)
        # A call that the user is asked about may run, and then a step in it counts.
        if not verdict or (verdict.asks and self._transcript):
            history.add_pending(
                {key: one for key, one in self._meanings.items() if key not in fired}
            )
        progress.update(history.progress())
        return verdict

    def judged_with_no_progress(self) -> Verdict | None:
        """Reminders and denials cannot be counted, and so would never end."""
        history = self._history({})
        fired = self._fired(history).values()
        standing = [one for one in fired if one.response != REMIND and history.has_record()]
        for objection in standing:
            if objection.response == SEND_BACK:
                objection.ask_instead()
        return _verdict([*self.objections, *standing])

    def _history(self, progress: dict[str, Any]) -> History:
        from promoter.hooks.guard_history import History

        return History(
            progress, self._event, self._transcript, self._remembering, self._meanings_of_past_call
        )

    def _fired(self, history: History) -> dict[str, Objection]:
        occasions = history.fired(self._meanings)
        return {key: self._objection(key, one.unmet) for key, one in occasions.items()}

    def _meanings_of_past_call(self, past: LoggedCall) -> dict[str, Meaning]:
        folder = past.directory or self._project.directory
        done = actions_of(past.tool, past.input, folder, False, self._project.context.home)
        call = Call(past.tool, folder, done, self._places.has, lambda _: past.branch)
        return _meanings(self._remembering, call)

    def _objection(self, key: str, unmet: list[int]) -> Objection:
        row, needs = self._rows[key], self._checks[key].needs
        denial = SEND_BACK if unmet else FORBID
        response = ASK if "ask" in row["guard"] else REMIND if "remind" in row["guard"] else denial
        return Objection(row["id"], row["rule"], response, [needs[index] for index in unmet])


def _verdict(objections: list[Objection]) -> Verdict | None:
    return Verdict(objections) if objections else None


def _count(verdict: Verdict, context: Context, conversation: str) -> None:
    from promoter.store.guard_fires import GuardFires

    fires = GuardFires(context, writing=True)
    try:
        fires.count(verdict.lesson_ids, conversation, context.clock.now())
    finally:
        fires.close()


def _meanings(checks: dict[str, Check], call: Call) -> dict[str, Meaning]:
    return {key: meaning for key, check in checks.items() if (meaning := check.meaning_of(call))}


def _needs_history(guard: Guard) -> bool:
    return bool(guard.keys() & {*NEEDS, "after_edit", "remind"})


def _may_matter(row: dict[str, Any], actions: Sequence[Action]) -> bool:
    """Preparing a check takes time, which a guard against another command can be spared."""
    if _needs_history(row["guard"]) or not row["words"]:
        return True
    return any(word in action.command for action in actions for word in row["words"])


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
