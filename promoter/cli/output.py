from __future__ import annotations

import argparse
import json
import sys

from promoter.refusal import Refusal
from promoter.text.inert import printable

MAX_INPUT_BYTES = 2**20


def show(options: argparse.Namespace, data: object, text: str) -> None:
    if options.json:
        print(json.dumps(data))
    elif text:
        print(printable(text))


def standard_input() -> str:
    data = (
        b""
        if sys.stdin is None or sys.stdin.isatty()
        else sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
    )
    if len(data) > MAX_INPUT_BYTES:
        raise Refusal("Standard input is larger than 1 MB", "Send it in smaller parts.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal("Standard input is not UTF-8 text", "Convert it to UTF-8 first.") from error
