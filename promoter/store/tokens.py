"""The server's tokens. Only a hash of each is kept."""

from __future__ import annotations

import hashlib
import hmac
import json
import os
import secrets
from typing import NamedTuple

from promoter import disk
from promoter.context import Context
from promoter.refusal import Refusal
from promoter.store import files
from promoter.store.lock import locked


class Token(NamedTuple):
    """`project` is an id, or empty for every project."""

    name: str
    scope: str
    project: str
    made: str


def listed(context: Context) -> dict[str, Token]:
    """By hash. A record that is not as we write it opens nothing."""
    return {
        hashed: Token(**record)
        for hashed, record in disk.read_json(_path(context)).items()
        if isinstance(record, dict) and record.keys() == set(Token._fields) and hashed.isascii()
    }


def found(context: Context, secret: str) -> Token | None:
    given, tokens = _hash(secret), listed(context)
    return next((tokens[hashed] for hashed in tokens if hmac.compare_digest(hashed, given)), None)


def add(context: Context, token: Token) -> str:
    secret = f"pmt_{secrets.token_hex(24)}"
    with locked(context.state_dir, "tokens.lock"):
        tokens = listed(context)
        if any(one.name == token.name for one in tokens.values()):
            raise Refusal(f"There is a token {token.name}", "Revoke it, or choose another name.")
        _save(context, {**tokens, _hash(secret): token})
    return secret


def revoke(context: Context, name: str) -> None:
    with locked(context.state_dir, "tokens.lock"):
        tokens = listed(context)
        rest = {hashed: one for hashed, one in tokens.items() if one.name != name}
        if rest == tokens:
            raise Refusal(f"There is no token {name}", "`token list` shows them.", "not_found")
        _save(context, rest)


def _save(context: Context, tokens: dict[str, Token]) -> None:
    records = {hashed: token._asdict() for hashed, token in tokens.items()}
    files.write_private(_path(context), json.dumps(records, indent=1).encode(), is_durable=True)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _path(context: Context) -> str:
    return os.path.join(context.state_dir, "tokens.json")
