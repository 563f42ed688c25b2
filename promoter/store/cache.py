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
    from collections.abc import Callable, Iterable
    from typing import Any

# Several for each project, or a run over all of them would evict what the next one needs.
MAX_FILES = 10_000
_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
# Half of the package's files. A result that none of them has a part in is kept with
# `uses_upper_layers=False`, which spares a hook looking at them. An import contract checks that.
UPPER_LAYERS = frozenset(
    "agent cli conversations editing exchange following inbox keyboard mcp promotion review "
    "verbs web".split()
)
_code_stamps: dict[bool, int] = {}


def remembered(
    context: Context,
    name: str,
    stamp: object,
    work_out: Callable[[], Any],
    uses_upper_layers: bool = True,
) -> Any:
    """What `work_out` gave when `stamp` was last the same. Only built-in types can be kept."""
    kept = load(context, name, stamp, uses_upper_layers)
    if kept is None:
        kept = work_out()
        save(context, name, stamp, kept, uses_upper_layers)
    return kept


def load(context: Context, name: str, stamp: object, uses_upper_layers: bool = True) -> Any:
    try:
        with open(_path(context, name), "rb") as file:
            heading, checksum, data = file.readline(), file.readline(), file.read()
    except OSError:
        return None
    if heading != _heading(name, stamp, uses_upper_layers) or checksum != b"%d\n" % zlib.crc32(
        data
    ):
        return None
    return marshal.loads(data)


def save(
    context: Context, name: str, stamp: object, value: Any, uses_upper_layers: bool = True
) -> None:
    from contextlib import suppress

    from promoter.store import files

    heading = _heading(name, stamp, uses_upper_layers)
    path, data = _path(context, name), marshal.dumps(value)
    with suppress(OSError):
        files.write_private(path, heading + b"%d\n" % zlib.crc32(data) + data)
        # Listing the folder at every save would make a first run quadratic.
        if path.endswith("00"):
            files.keep_newest(os.path.dirname(path), MAX_FILES)


def short_name(name: str) -> str:
    return f"{zlib.crc32(ascii(name).encode()):08x}"


def _path(context: Context, name: str) -> str:
    return os.path.join(context.cache_dir, "index", short_name(name))


def _heading(name: str, stamp: object, uses_upper_layers: bool) -> bytes:
    """With the stamps of the source, so that no result outlives the code that worked it out."""
    code = _code_stamp(is_upper=False), uses_upper_layers and _code_stamp(is_upper=True)
    return f"{(name, stamp, __version__, code, _PACKAGE, sys.version)!a}\n".encode()


def _code_stamp(is_upper: bool) -> int:
    if is_upper not in _code_stamps:
        items = (item for item in os.scandir(_PACKAGE) if (item.name in UPPER_LAYERS) == is_upper)
        _code_stamps[is_upper] = zlib.crc32(marshal.dumps(_source_stamps(items), 0))
    return _code_stamps[is_upper]


def _source_stamps(items: Iterable[os.DirEntry[str]]) -> list[object]:
    return [
        (one.name, _source_stamps(os.scandir(one)) if one.is_dir() else one.stat().st_mtime_ns)
        for one in items
        if one.name != "__pycache__"
    ]
