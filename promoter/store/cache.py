"""Results that can be worked out again. Any fault here only costs time."""

from __future__ import annotations

import marshal
import os
import sys
import zlib

from promoter import __version__
from promoter.context import Context

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Several for each project, or a run over all of them would evict what the next one needs.
MAX_FILES = 10_000
_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
_code_stamp: list[object] = []


def remembered(context: Context, name: str, stamp: object, work_out: Callable[[], Any]) -> Any:
    """What `work_out` gave when `stamp` was last the same. Only built-in types can be kept."""
    kept = load(context, name, stamp)
    if kept is None:
        kept = work_out()
        save(context, name, stamp, kept)
    return kept


def load(context: Context, name: str, stamp: object) -> Any:
    try:
        with open(_path(context, name), "rb") as file:
            heading, checksum, data = file.readline(), file.readline(), file.read()
    except OSError:
        return None
    if heading != _heading(name, stamp) or checksum != b"%d\n" % zlib.crc32(data):
        return None
    return marshal.loads(data)


def save(context: Context, name: str, stamp: object, value: Any) -> None:
    from contextlib import suppress

    from promoter.store import files

    path, data = _path(context, name), marshal.dumps(value)
    with suppress(OSError):
        files.write_private(path, _heading(name, stamp) + b"%d\n" % zlib.crc32(data) + data)
        # Listing the folder at every save would make a first run quadratic.
        if path.endswith("00"):
            files.keep_newest(os.path.dirname(path), MAX_FILES)


def short_name(name: str) -> str:
    return f"{zlib.crc32(ascii(name).encode()):08x}"


def _path(context: Context, name: str) -> str:
    return os.path.join(context.cache_dir, "index", short_name(name))


def _heading(name: str, stamp: object) -> bytes:
    if not _code_stamp:
        _code_stamp[:] = [__version__, zlib.crc32(marshal.dumps(_source_stamps(_PACKAGE), 0))]
    return f"{(name, stamp, _code_stamp, _PACKAGE, sys.version)!a}\n".encode()


def _source_stamps(folder: str) -> list[object]:
    """Every file of the package, so that no result outlives the code that worked it out."""
    return [
        (item.name, _source_stamps(item.path) if item.is_dir() else item.stat().st_mtime_ns)
        for item in os.scandir(folder)
        if item.name != "__pycache__"
    ]
