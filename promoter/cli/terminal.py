"""The standard streams."""

from __future__ import annotations

import json
import sys

from promoter.refusal import Refusal

MAX_INPUT_BYTES = 2**20


def print_json(result: object) -> None:
    print(json.dumps(result))


def show_progress(done: int, total: int) -> None:
    is_live = sys.stderr.isatty() and done < total
    if is_live or done == total or done % max(total // 10, 10) == 0:
        line = f"Scanning: {done} of {total} transcripts"
        print(line, end="\r" if is_live else "\n", file=sys.stderr)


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
