"""Proof that the user was asked a plan's question. Only hashes are kept, and each works once."""

from __future__ import annotations

import os
import shlex
import time

from promoter import disk
from promoter.context import Context
from promoter.hosts.claude_code.limits import COMMAND_LENGTH
from promoter.refusal import Refusal
from promoter.store import files
from promoter.store.plan import Plan

VALID_MINUTES = 15
KEPT = 20
# The question is shown inside the command, whose own words need room too.
LONGEST_QUESTION = COMMAND_LENGTH - 900


class Rehearsed(BaseException):
    """Ends a rehearsal where it would write. It is no error, so no verb may catch it."""

    def __init__(self, plan: Plan | None = None) -> None:
        self.plan = plan


def shown(plan: Plan) -> str:
    """The question, with what a terminal would hide or obey spelled out."""
    text = plan.question.replace("\r\n", "\n")
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def fits_in_a_prompt(plan: Plan) -> bool:
    return len(shlex.quote(shown(plan)).encode("utf-16-le")) // 2 <= LONGEST_QUESTION


def issue(context: Context, plan: Plan) -> str:
    """The nonce, for the command that runs only if the user says yes."""
    nonce = os.urandom(16).hex()
    files.write_private(_path(context, nonce), _hash(nonce, plan.id, plan.question).encode())
    files.keep_newest(_folder(context), KEPT)
    return nonce


def revoke_all(context: Context) -> None:
    for name in disk.names(_folder(context)):
        files.remove(os.path.join(_folder(context), name))


def require(context: Context, plan: Plan) -> None:
    """Uses the proof up. Call it under the lock."""
    if not plan.question or context.caller == "user":
        return
    command = context.command or f"promote-memory {plan.verb}"
    hint = f"The user can run this in a terminal of their own, outside the agent: {command}"
    if not context.can_ask:
        message = "This change needs the user's yes, and nobody can be asked here"
    elif not fits_in_a_prompt(plan):
        message = "This change needs the user's yes, and is too long to show whole in a prompt"
        hint = f"Take fewer changes at a time. {hint}"
    elif _redeem(context, plan):
        return
    else:
        message = "This change needs the user's yes, and there is no proof that they were asked"
        hint = (
            "Claude can run it as one plain command (no cd, pipe, redirection or variable) to have "
            f"the user asked, if hooks and permission prompts are on. {hint}"
        )
    raise Refusal(f"{message}. Nothing was changed", hint, "forbidden")


def _redeem(context: Context, plan: Plan) -> bool:
    path = _path(context, context.nonce)
    if not os.path.isfile(path):
        return False
    is_fresh = time.time() - os.path.getmtime(path) < VALID_MINUTES * 60
    is_for_this_plan = disk.read_text(path) == _hash(context.nonce, plan.id, plan.question)
    os.unlink(path)
    return is_fresh and is_for_this_plan


def _path(context: Context, nonce: str) -> str:
    return os.path.join(_folder(context), _hash(nonce))


def _folder(context: Context) -> str:
    return os.path.join(context.state_dir, "asked")


def _hash(*parts: str) -> str:
    from hashlib import sha256

    return sha256(ascii(parts).encode()).hexdigest()
