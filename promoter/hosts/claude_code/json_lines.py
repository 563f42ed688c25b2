"""Reads a file of one JSON object a line, in bounded memory, while the host appends to it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

MAX_RECORD_BYTES = 4 * 2**20
_BASE64 = re.compile(rb"[A-Za-z0-9+/=]{64,}")

Record = dict[str, Any]


class Line(NamedTuple):
    """`record` is None when the line is broken or too long, and empty when it is blank."""

    offset: int
    end: int
    record: Record | None


def lines(file: BinaryIO, offset: int) -> Iterator[Line]:
    """Stops before a last line that is half written."""
    file.seek(offset)
    while data := file.readline(MAX_RECORD_BYTES):
        end, is_ended = offset + len(data), data.endswith(b"\n")
        if len(data) == MAX_RECORD_BYTES and not is_ended:
            data, is_ended = _without_images(file, data)
            end = file.tell()
        record = {} if data.isspace() else _parsed(data)
        if not is_ended and not record:
            return
        yield Line(offset, end, record)
        if not is_ended:
            return
        offset = end


def record_at(path: str, offset: int) -> Record:
    """Empty when the file is gone, or no record starts there."""
    try:
        with open(path, "rb") as file:
            return next((line.record or {} for line in lines(file, offset)), {})
    except OSError:
        return {}


def records(
    path: str, cues: tuple[bytes, ...], longest: int = MAX_RECORD_BYTES
) -> Iterator[Record]:
    """Only those whose line holds one of the `cues`."""
    with open(path, "rb") as file:
        while line := file.readline(longest):
            if any(cue in line for cue in cues) and (record := _parsed(line)) is not None:
                yield record


def text_of(record: Record, key: str) -> str:
    """JSON can hold half of a surrogate pair, which could be neither printed nor stored."""
    value = record.get(key)
    if not isinstance(value, str):
        return ""
    return value if value.isascii() else value.encode(errors="replace").decode()


def part_of(record: Record, key: str) -> Record:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def _parsed(data: bytes) -> Record | None:
    try:
        record = json.loads(data.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _without_images(file: BinaryIO, piece: bytes) -> tuple[bytes, bool]:
    """Reads on to the line's end, since the words beside a screenshot are worth keeping."""
    kept = b""
    while True:
        if len(kept) <= MAX_RECORD_BYTES:
            kept += _BASE64.sub(lambda run: run[0][:1024], piece)
        is_ended = piece.endswith(b"\n")
        if is_ended or not (piece := file.readline(MAX_RECORD_BYTES)):
            return kept if len(kept) <= MAX_RECORD_BYTES else b"", is_ended
