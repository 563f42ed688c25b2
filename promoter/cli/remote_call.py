"""A command that goes to a server. An entry that may not have been saved is given back."""

from __future__ import annotations

import shlex
from typing import Any

from promoter import remote
from promoter.context import Context
from promoter.journal.composing import as_marked_lines
from promoter.refusal import Refusal
from promoter.text.secrets import masked


def call(context: Context, verb: str, arguments: dict[str, Any], directory: str) -> Any:
    given = {name: value for name, value in arguments.items() if value}
    entry = shlex.join(["promote-memory", *context.words]) if verb == "add" else ""
    if entry and given.keys() <= {"kind", "promote"}:
        named, given["text"] = as_marked_lines(context.read_input(), given.pop("kind", ""))
        directory, entry = named or directory, given["text"].rstrip()
    try:
        return remote.call(context, verb, given, directory)
    except Refusal as refusal:
        if not entry:
            raise
        hint = (
            f"{refusal.hint}\nThe server did not confirm this entry, so keep it:\n{masked(entry)}"
        )
        raise Refusal(refusal.message, hint, refusal.code) from refusal
