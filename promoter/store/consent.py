"""Proof that the user was asked about a plan. Only hashes are kept, and each works once."""

from __future__ import annotations

import os
import time
from typing import NamedTuple

from promoter import disk
from promoter.context import Context
from promoter.hosts.claude_code.limits import COMMAND_LENGTH
from promoter.store import files

VALID_MINUTES = 15
KEPT = 20
# The details are shown inside the command, whose own words need room too.
LONGEST_QUESTION = COMMAND_LENGTH - 900


class Question(NamedTuple):
    """`what` completes "Claude wants to …", and `details` are the evidence and the diff."""

    plan_id: str
    what: str
    details: str

    @property
    def fits_in_a_prompt(self) -> bool:
        text = shown(f"{self.what}\n{self.details}").replace("\n", "\n#│")
        return len(text.encode("utf-16-le")) // 2 <= LONGEST_QUESTION


def shown(text: str) -> str:
    """With what a terminal would hide or obey spelled out."""
    text = text.replace("\r\n", "\n")
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def issue(context: Context, question: Question) -> str:
    """The nonce, for the command that runs only if the user says yes."""
    nonce = os.urandom(6).hex()
    files.write_private(_path(context, nonce), _hash(nonce, *question[:2]).encode())
    files.keep_newest(_folder(context), KEPT)
    return nonce


def is_given(context: Context, question: Question) -> bool:
    path = _path(context, context.nonce)
    return (
        os.path.isfile(path)
        and time.time() - os.path.getmtime(path) < VALID_MINUTES * 60
        and disk.read_text(path) == _hash(context.nonce, *question[:2])
    )


def use_up(context: Context) -> None:
    files.remove(_path(context, context.nonce))


def revoke_all(context: Context) -> None:
    for name in disk.names(_folder(context)):
        files.remove(os.path.join(_folder(context), name))


def _path(context: Context, nonce: str) -> str:
    return os.path.join(_folder(context), _hash(nonce))


def _folder(context: Context) -> str:
    return os.path.join(context.state_dir, "asked")


def _hash(*parts: str) -> str:
    from hashlib import sha256

    return sha256(ascii(parts).encode()).hexdigest()
