"""The server's tokens. Only a hash of each is kept."""

from __future__ import annotations

import hashlib
import json
import os
from typing import NamedTuple

from promoter import disk
from promoter.context import Context
from promoter.refusal import Refusal


class Token(NamedTuple):
    """`project` is an id, or empty for every project."""

    name: str
    scope: str
    project: str
    made: str


def path_in(state_dir: str) -> str:
    return os.path.join(state_dir, "tokens.json")


def listed(context: Context) -> dict[str, Token]:
    return parsed(disk.read_text(path_in(context.state_dir)))


def parsed(text: str) -> dict[str, Token]:
    """By hash. A record that is not as we write it opens nothing."""
    return {
        hashed: Token(**record)
        for hashed, record in disk.json_object(text).items()
        if isinstance(record, dict) and record.keys() == set(Token._fields) and hashed.isascii()
    }


def found(context: Context, secret: str) -> Token | None:
    import hmac

    given, tokens = _hash(secret), listed(context)
    return next((tokens[hashed] for hashed in tokens if hmac.compare_digest(hashed, given)), None)


def new_secret() -> str:
    import secrets

    return f"pmt_{secrets.token_hex(24)}"


def with_token(text: str, token: Token, secret: str) -> str:
    tokens = parsed(text)
    if any(one.name == token.name for one in tokens.values()):
        raise Refusal(f"There is a token {token.name}", "Revoke it, or choose another name.")
    return _as_text({**tokens, _hash(secret): token})


def without(text: str, name: str) -> str:
    tokens = parsed(text)
    rest = {hashed: one for hashed, one in tokens.items() if one.name != name}
    if rest == tokens:
        raise Refusal(f"There is no token {name}", "`token list` shows them.", "not_found")
    return _as_text(rest)


def added(before: str, after: str) -> list[Token]:
    earlier = parsed(before)
    return [token for hashed, token in parsed(after).items() if earlier.get(hashed) != token]


def _as_text(tokens: dict[str, Token]) -> str:
    return json.dumps({hashed: token._asdict() for hashed, token in tokens.items()}, indent=1)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
