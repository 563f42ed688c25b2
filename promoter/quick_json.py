"""`json.loads` and `json.dumps` for the hooks, straight from the C code behind them.

Importing `json` also imports `re`, which takes as long as the rest of a guard's work.
"""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SPACE = " \t\n\r"


class _AsByDefault:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int, parse_float, parse_constant = int, float, float


_scan = _json.make_scanner(_AsByDefault)  # type: ignore[arg-type]


def loads(text: str) -> Any:
    body = text.strip(_SPACE)
    try:
        value, end = _scan(body, 0)
    except (StopIteration, SystemError):  # The scanner needs `json` to word its errors.
        end = -1
    if end == len(body):
        return value
    import json

    return json.loads(text)


def dumps(value: object) -> str:
    encode = _json.make_encoder(
        None, _refuse, _json.encode_basestring_ascii, None, ": ", ", ", False, False, True
    )
    return "".join(encode(value, 0))


def _refuse(value: object) -> Any:
    raise TypeError(f"JSON has no {type(value).__name__}")
