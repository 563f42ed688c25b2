"""Before a shell call: has the host put a plan's question to the user. It never allows a call."""

from __future__ import annotations

import re
import shlex
from typing import Any

from promoter.cli.rehearsal import rehearse
from promoter.hosts.claude_code.events import HookEvent, asking
from promoter.hosts.claude_code.project import Project
from promoter.store import consent

# Only words that the shell takes literally, so that the nonce reaches no other program.
_PLAIN_CALL = r"""promote-memory [a-z](?:[\w@%+=:,./ -]|'[^']*'|"[^"$`\\]*")*"""


def ask(event: HookEvent, project: Project) -> dict[str, Any]:
    context, command = project.context, event.command().strip()
    if "--asked" in command:
        # Ours is added after this hook. The transcript keeps it even if the user says no.
        consent.revoke_all(context)
        return {}
    if not (context.can_ask and event.shows_prompts and re.fullmatch(_PLAIN_CALL, command)):
        return {}
    program, verb, *rest = shlex.split(command)
    context.directory, context.caller = event.directory, "agent"
    plan = rehearse(context, [verb, *rest])
    if not (plan and plan.question and consent.fits_in_a_prompt(plan)):
        return {}
    # The terminal cuts a reason after eight lines, but lets the user scroll through a command.
    question, nonce = consent.shown(plan), consent.issue(context, plan)
    proven = shlex.join([program, verb, "--asked", nonce, question, *rest])
    return asking(event, f"(The command above holds this question in full.) {question}", proven)
