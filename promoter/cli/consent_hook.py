"""Before a shell call of Claude's: marks it as Claude's, and has the host put the gate's question
to the user. It never allows a call."""

from __future__ import annotations

import io
import re
import shlex
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any

from promoter.cli.claudes_calls import marked
from promoter.cli.marks import ASKED, BY_CLAUDE
from promoter.context import Context
from promoter.hosts.claude_code.events import HookEvent, asking, rewritten
from promoter.hosts.claude_code.limits import PROMPT_REASON_ROWS
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal
from promoter.store import consent
from promoter.store.consent import Question

# Only words that the shell takes literally, so that the nonce reaches no other program.
_PLAIN_CALL = (
    r"""(?s)promote-memory (?P<words>[a-z](?:[\w@%+=:,./ -]|'[^']*'|"[^"$`\\]*")*)"""
    r"""(?:<< ?'(?P<end>\w+)'\n(?P<input>(?:(?!(?P=end)(?:\n|$))[^\n]*\n)*)(?P=end))?"""
)
_NARROWEST_PROMPT = 70


def ask(event: HookEvent, project: Project) -> dict[str, Any]:
    context, command = project.context, event.command().strip()
    by_claude = f"{BY_CLAUDE}{event.turn}"
    if (as_claudes := marked(command, by_claude, event.turn)) == command:
        return {}
    call = re.fullmatch(_PLAIN_CALL, command)
    if ASKED in command:
        # Ours is added after this hook. The transcript keeps it even if the user says no.
        consent.revoke_all(context)
    elif call and context.can_ask and event.shows_prompts:
        context.directory, context.caller = event.directory, "agent"
        context.claudes_turn, context.read_input = event.turn, lambda: call["input"] or ""
        question = _question_about(context, shlex.split(call["words"]))
        if question and question.fits_in_a_prompt:
            proof = f"{by_claude} {ASKED}{consent.issue(context, question)}"
            return _asking(event, question, marked(command, proof, event.turn))
    return rewritten(event, as_claudes)


def _question_about(context: Context, words: list[str]) -> Question | None:
    """From a dry run. The real run reports any other refusal, or a wrong usage."""
    from promoter.cli import dispatch
    from promoter.cli.arguments import parsed
    from promoter.store.gate import NeedsYes

    context.is_dry_run = context.is_probe = True
    quiet = io.StringIO()
    with suppress(Refusal, SystemExit), redirect_stdout(quiet), redirect_stderr(quiet):
        options = parsed(words[0], words)
        try:
            dispatch.result_of(context, options, words)
        except NeedsYes as refusal:
            return None if getattr(options, "dry_run", False) else refusal.question
    return None


def _asking(event: HookEvent, question: Question, command: str) -> dict[str, Any]:
    """The terminal cuts a long reason, but lets the user scroll through a command's comments."""
    headline = consent.shown(f"Claude wants to {question.what}.")
    details = consent.shown(question.details).splitlines()
    rows = sum(1 + len(line) // _NARROWEST_PROMPT for line in (headline, *details))
    if rows <= PROMPT_REASON_ROWS:
        return asking(event, "\n".join([headline, *details]), command)
    if len(headline) > _NARROWEST_PROMPT * PROMPT_REASON_ROWS or "\n" in headline:
        details = [*headline.splitlines(), *details]
        headline = "Claude wants to make the changes that are listed with this command."
    return asking(event, headline, "".join(f"#│{line}\n" for line in details) + command)
