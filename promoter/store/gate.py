"""The one decision on every change: a plan's effects, looked up by its caller in one table."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING, Literal

from promoter.context import Context
from promoter.hosts.claude_code.names import SLASH_COMMAND
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal
from promoter.store import consent
from promoter.store.consent import Question
from promoter.store.plan import Plan

if TYPE_CHECKING:
    from promoter.store.effects import Kind

Answer = Literal["yes", "asks", "no"]
# The verbs that do not run after the slash command. A token must not pass through a model.
NOT_TYPED = ("token", "demo", "brief")

# `claude` is a call that our hook saw Claude make. `unseen` is any other call inside Claude Code:
# the user's `!`, or anybody's while hooks are off. `other_agent` is the shell of Codex or pi.
CALLERS = ("user", "claude", "unseen", "other_agent", "noticing", "client")
TABLE: dict[Kind, tuple[Answer, ...]] = {
    "files_entry":              ("yes", "yes",  "yes",  "yes", "yes", "yes"),
    "changes_lesson":           ("yes", "yes",  "yes",  "yes", "no",  "yes"),
    "changes_setting":          ("yes", "yes",  "yes",  "yes", "no",  "no"),
    "merges_memory":            ("yes", "yes",  "yes",  "yes", "no",  "no"),
    "undoes_anothers_run":      ("yes", "yes",  "yes",  "yes", "no",  "no"),
    "changes_protected_lesson": ("yes", "yes",  "yes",  "no",  "no",  "no"),
    "replaces_edited_line":     ("yes", "asks", "yes",  "yes", "no",  "no"),
    "restores_their_lines":     ("yes", "asks", "yes",  "yes", "no",  "no"),
    "widens_lesson":            ("yes", "asks", "yes",  "no",  "no",  "no"),
    "ends_guard":               ("yes", "asks", "yes",  "no",  "no",  "no"),
    "starts_guard":             ("yes", "asks", "asks", "no",  "no",  "no"),
    "changes_their_lines":      ("yes", "asks", "asks", "no",  "no",  "no"),
    "grants_access":            ("yes", "asks", "asks", "no",  "no",  "no"),
}  # fmt: skip


class NeedsYes(Refusal):
    """Nothing was changed, for want of a yes to this `question`."""

    def __init__(self, message: str, hint: str, question: Question) -> None:
        super().__init__(f"{message}. Nothing was changed", hint, "forbidden")
        self.question = question


def answer(context: Context, kind: Kind) -> Answer:
    caller: str = context.caller
    if caller == "agent":
        caller = "other_agent" if context.origin else "claude" if context.claudes_turn else "unseen"
    return TABLE[kind][CALLERS.index(caller)]


def is_limited(context: Context) -> bool:
    """Such a caller's run passes protected lessons by, in place of being refused whole."""
    return answer(context, "changes_protected_lesson") == "no"


def decide(project: Project, plan: Plan) -> Plan:
    """Gives the plan if it may land, and else refuses. A dry run needs nobody's yes."""
    context = project.context
    if context.agreed_plan and context.agreed_plan != plan.id:
        hint = "Nothing was written. Look at what it would do now, and confirm that."
        raise Refusal("Things have changed since this was shown", hint, "stale")
    if context.caller == "user":
        return plan
    from promoter.store.effects import effects_of

    effects = [(answer(context, e.kind), e.what) for e in effects_of(plan, project)]
    if forbidden := [what for said, what in effects if said == "no"]:
        message = f"Only the user can {forbidden[0]}. Nothing was changed"
        raise Refusal(message, _how_the_user_does_it(context), "forbidden")
    asked = [what for said, what in effects if said == "asks"]
    if not asked or (context.is_dry_run and not context.is_probe):
        return plan
    details = "\n".join(filter(None, (plan.evidence, plan.diff)))
    _require_yes(context, Question(plan.id, "; ".join(asked), details))
    return plan._replace(is_approved=True)


def _require_yes(context: Context, question: Question) -> None:
    hint = _how_the_user_does_it(context)
    if not context.can_ask:
        why = "nobody can be asked here"
    elif not question.fits_in_a_prompt:
        why = "the change is too long to show whole in a prompt"
        hint = f"Take fewer changes at a time. {hint}"
    elif consent.is_given(context, question):
        return
    else:
        why = "there is no proof that they were asked"
        hint = (
            "Claude can run it as one plain command (no cd, pipe, redirection or variable) to have "
            f"the user asked, if hooks and permission prompts are on. {hint}"
        )
    raise NeedsYes(f"It needs the user's yes to {question.what}, and {why}", hint, question)


def _how_the_user_does_it(context: Context) -> str:
    if not context.words:
        return "The user can do it with `promote-memory`, in a terminal of their own."
    words = shlex.join(context.words)
    in_a_shell = f"cd {shlex.quote(context.directory)} && promote-memory {words}"
    if context.origin or not context.can_ask or context.words[0] in NOT_TYPED:
        return f"The user can run this in a terminal of their own: {in_a_shell}"
    return f"The user can type `{SLASH_COMMAND} {words}`, or run in a terminal: {in_a_shell}"
