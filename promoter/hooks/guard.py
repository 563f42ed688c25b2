"""Before a tool call: whether a guard objects to it, and in what words. For any agent."""

from __future__ import annotations

import os

from promoter import disk, git
from promoter.context import Context
from promoter.hooks import index
from promoter.hosts.action import Action
from promoter.hosts.claude_code.project import Project
from promoter.rules.guard_matching import Matcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_DENIAL = """\
[promote-memory] This call was not run, because it breaks a rule that the user enforces:
{rules}
Follow the rule, and do what it says instead. Do not reach the same effect by another command or \
tool. If the task cannot be done within the rule, stop and tell the user."""
_QUESTION = "promote-memory: you wanted to be asked about this call, because of your rule:\n{rules}"


_NOT_AGREED = """
This call was not run, because {why}. Do not reach the same effect by another command or tool. \
Stop and tell the user, who can run it themselves."""


class Verdict:
    """One guard that denies outweighs any that ask. `reason` never says how to turn one off."""

    def __init__(self, fired: list[dict[str, Any]]) -> None:
        denying = [row for row in fired if not row["guard"].get("ask")]
        deciding = denying or fired
        self.asks = not denying
        self.lesson_ids: list[str] = [row["id"] for row in deciding]
        rules = "\n".join(f"- {row['rule']}" for row in deciding)
        self.reason = (_QUESTION if self.asks else _DENIAL).format(rules=rules)

    def as_denial(self, why: str) -> str:
        """What the model is told when a question gets no yes."""
        return self.reason + _NOT_AGREED.format(why=why) * self.asks

    def for_the_user(self, program: str) -> str:
        """`program` is how the user runs us in their agent."""
        what = "asks about" if self.asks else "denied"
        commands = ", ".join(f"{program} guard {one} --off" for one in self.lesson_ids)
        return f"promote-memory: a guard {what} this call. To turn it off: {commands}"


def verdict_on(action: Action, project: Project) -> Verdict | None:
    matcher = Matcher(
        action,
        lambda path: _is_in(project, path),
        lambda folder: git.branch(_tree_at(folder), project.context.variables),
    )
    fired = [row for row in index.guards(project) if matcher.fires(row["guard"], row["is_global"])]
    return Verdict(fired) if fired else None


def count(verdict: Verdict, context: Context, conversation: str) -> None:
    from promoter.store.guard_fires import GuardFires

    fires = GuardFires(context, writing=True)
    try:
        fires.count(verdict.lesson_ids, conversation, context.clock.now())
    finally:
        fires.close()


def _tree_at(path: str) -> str:
    return git.work_tree(os.path.realpath(path))


def _is_in(project: Project, path: str) -> bool:
    """Any worktree of the project, but not another repository, even one inside it."""
    tree = _tree_at(path)
    if os.path.exists(os.path.join(tree, ".git")):
        return git.main_tree(tree) == project.root
    return disk.is_inside(tree, project.root)
