"""A command that goes to a server. An entry that may not have been saved is given back."""

from __future__ import annotations

from typing import Any

from promoter import remote
from promoter.context import Context
from promoter.journal.composing import as_marked_lines
from promoter.refusal import Refusal
from promoter.text.secrets import masked


def call(context: Context, verb: str, arguments: dict[str, Any], directory: str) -> Any:
    given = {name: value for name, value in arguments.items() if value}
    if verb == "add" and given.keys() <= {"kind", "promote"}:
        named, given["text"] = as_marked_lines(context.read_input(), given.pop("kind", ""))
        directory = named or directory
    try:
        return remote.call(context, verb, given, directory)
    except Refusal as refusal:
        if verb != "add":
            raise
        entry = masked("\n".join(f"{name}: {value}" for name, value in given.items()))
        hint = f"{refusal.hint}\nThe server did not confirm this entry, so keep it:\n{entry}"
        raise Refusal(refusal.message, hint, refusal.code) from refusal
