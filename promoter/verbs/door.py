"""The one way to call a verb: it checks the request, and turns every error into a refusal."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from promoter.context import Context
from promoter.hosts.claude_code.names import SANDBOX_HINT
from promoter.hosts.claude_code.project import Project
from promoter.refusal import USAGE_HINT, Refusal, wrong_usage
from promoter.store import token_scope
from promoter.store.database import DatabaseError, is_busy, is_full
from promoter.verbs.shared.options import Field, fields_of
from promoter.verbs.table import NOT_FOR_CLIENTS, Verb

_EXPECTED = {str: "text", int: "a whole number", bool: "true or false"}


def call(context: Context, verb: Verb, arguments: Mapping[str, Any], directory: str = "") -> Any:
    """Without a `directory`, the project is that of the working directory."""
    with as_refusals(context):
        if context.caller == "client":
            _check_for_a_client(verb, arguments)
        request = _request(verb, arguments, NOT_FOR_CLIENTS * (context.caller == "client"))
        if context.is_probe and not getattr(verb.module, "may_ask", _always)(request):
            return None
        if getattr(request, "dry_run", False):
            context = context.as_dry_run()
        project = Project(context, directory)
        if context.token:
            token_scope.check(context, project.root, verb.name, verb.writes)
        return verb.module.run(context, project, request)


@contextmanager
def as_refusals(context: Context) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if context.caller == "client" and refusal.hint == USAGE_HINT:
            refusal.hint = "The description of its arguments shows how it is used."
        raise
    except Exception as error:
        raise _refusal_for(error, context) from error


def _always(request: object) -> bool:
    return True


def _check_for_a_client(verb: Verb, arguments: Mapping[str, Any]) -> None:
    """The gate checks what it changes."""
    named = [name for name in NOT_FOR_CLIENTS if arguments.get(name)]
    if named or "client" not in verb.front_ends:
        what = f"`{named[0]}`" if named else f"`{verb.name}`"
        hint = "The user can, in a terminal on the machine that holds the memory."
        raise Refusal(f"A client cannot use {what}", hint, "forbidden")


def _request(verb: Verb, arguments: Mapping[str, Any], hidden: Sequence[str]) -> Any:
    fields = {field.name: field for field in fields_of(verb.module.Request)}
    if unknown := [name for name in arguments if name not in fields]:
        hint = f"It takes: {', '.join(name for name in fields if name not in hidden) or 'nothing'}."
        raise Refusal(f"`{verb.name}` takes no `{unknown[0]}`", hint, "usage")
    given = {name: value for name, value in arguments.items() if value is not None}
    if missing := [name for name in fields if fields[name].is_required and name not in given]:
        raise wrong_usage(f"`{verb.name}` needs `{missing[0]}`")
    return verb.module.Request(**{name: _checked(fields[name], given[name]) for name in given})


def _checked(field: Field, value: object) -> object:
    name = field.name
    if field.type is list:
        if isinstance(value, str) or not isinstance(value, Sequence):
            raise Refusal(f"`{name}` is not a list", f"Pass {name}=[...], even for one.", "usage")
        return [_checked(field._replace(type=str), item) for item in value]
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(value, field.type) or (field.type is int and isinstance(value, bool)):
        hint = f"Give it {_EXPECTED[field.type]}."
        raise Refusal(f"`{name}` cannot be of type {type(value).__name__}", hint, "usage")
    choices = getattr(field.option, "choices", ())
    if choices and value not in choices:
        raise Refusal(f"`{name}` cannot be {value!r}", f"Use {' or '.join(choices)}.", "usage")
    return value


def _refusal_for(error: Exception, context: Context) -> Refusal:
    if is_busy(error):
        message = f"Another program has locked a database in {context.state_dir}"
        return Refusal(message, "Try again in a moment.", "busy")
    if not isinstance(error, (OSError, DatabaseError)):
        from promoter.text.secrets import masked

        hint = "This is a fault in promote-memory. Please report it, with the command that you ran."
        return Refusal(masked(f"{type(error).__name__}: {error}"[:500]), hint, "internal")
    cause = getattr(error, "strerror", None) or str(error)
    message = f"Cannot write {getattr(error, 'filename', None) or context.state_dir}: {cause}"
    if getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) or is_full(error):
        hint = "The disk may be full. Free some space and run the command again."
        return Refusal(message, hint, "disk_full")
    hint = f"Make it writable and run the command again. {SANDBOX_HINT}"
    return Refusal(message, hint, "not_writable")
