"""The slash command that the user last typed in a conversation. It stands for their yes, once."""

from __future__ import annotations

import json
import os

from promoter import disk
from promoter.context import Context
from promoter.hosts.claude_code import session
from promoter.store import files
from promoter.text.document import digest

KEPT = 20


class Typed:
    """The words are not kept, since they may hold a secret: only their digest, and their scope."""

    def __init__(self, turn: str, command: str, words: str, is_general: bool) -> None:
        self.turn, self.command, self.words, self.is_general = turn, command, words, is_general


def digest_of(words: str) -> str:
    return digest(" ".join(words.split()))


def record(context: Context, conversation: str, typed: Typed) -> None:
    path = _path(context, conversation)
    files.write_private(path, json.dumps(vars(typed)).encode())
    files.keep_newest(os.path.dirname(path), KEPT)


def waiting(context: Context, command: str) -> Typed | None:
    saved = disk.read_json(_path(context, session.conversation(context.variables)))
    if saved.get("command") != command:
        return None
    return Typed(
        str(saved.get("turn")), command, str(saved.get("words")), bool(saved.get("is_general"))
    )


def use_up(context: Context) -> None:
    if not context.is_probe:
        files.remove(_path(context, session.conversation(context.variables)))


def _path(context: Context, conversation: str) -> str:
    return os.path.join(context.state_dir, "typed", digest(conversation))
