"""The standard streams."""

from __future__ import annotations

import json
import sys

from promoter.refusal import Refusal

MAX_INPUT_BYTES = 2**20
_BAR_WIDTH = 30


def print_json(result: object) -> None:
    print(json.dumps(result))


def show_progress(done: int, total: int) -> None:
    """A bar that is wiped when the work is done. A pipe gets nothing."""
    if sys.stderr.isatty():
        bar = "#" * (_BAR_WIDTH * done // total)
        line = f"Reading conversations [{bar:{_BAR_WIDTH}}] {done}/{total}"
        print(line if done < total else " " * len(line), end="\r", file=sys.stderr, flush=True)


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
