"""Reading files that may be missing, huge or not files at all."""

from __future__ import annotations

import os
import stat

from promoter import quick_json
from promoter.refusal import Refusal

MAX_BYTES = 32 * 2**20


def read(path: str) -> bytes | None:
    """The file's bytes, or None if there is no such file."""
    try:
        # Looked at first, since opening a FIFO waits for a writer.
        _check_readable(path, os.stat(path))
        with open(path, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}", "Check that path.") from error


def _check_readable(path: str, facts: os.stat_result) -> None:
    if not stat.S_ISREG(facts.st_mode):
        what = "a directory" if stat.S_ISDIR(facts.st_mode) else "a FIFO or a device"
        raise Refusal(f"{path} is {what}, not a regular file", "Name a file, or move this away.")
    if facts.st_size > MAX_BYTES:
        raise Refusal(
            f"{path} is larger than the limit of {MAX_BYTES // 2**20} MB",
            "Move its older part to another file.",
        )


def read_text(path: str) -> str:
    """The text of a file that only informs us, or nothing if it cannot be read."""
    try:
        return (read(path) or b"").decode("utf-8", "replace").removeprefix("\ufeff")
    except Refusal:
        return ""


def read_json(path: str, cue: str = "") -> dict[str, object]:
    """The file's JSON object, or an empty one. A file without `cue` is not worth parsing."""
    text = read_text(path)
    return json_object(text) if cue in text else {}


def json_object(text: str) -> dict[str, object]:
    try:
        data = quick_json.loads(text or "{}")
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def names(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def stamp(path: str) -> tuple[int, ...]:
    """Changes whenever the file does."""
    try:
        facts = os.stat(path)
    except OSError:
        return ()
    return (facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size, facts.st_ino)


def is_inside(path: str, folder: str) -> bool:
    path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def is_same(path: str, other: str) -> bool:
    """Also under another spelling, as on a disk that ignores case."""
    try:
        return path == other or os.path.samefile(path, other)
    except OSError:
        return False


def ignores_case(folder: str) -> bool:
    parent, name = os.path.split(folder)
    if name == name.swapcase():
        return parent != folder and ignores_case(parent)
    return is_same(folder, os.path.join(parent, name.swapcase()))


def stays_in_work_tree(path: str) -> bool:
    """Whether a relative path names a file in a work tree, on every system."""
    parts = os.path.normpath(path.replace("\\", "/")).split(os.sep)
    return not (parts[0].lower() in ("", ".", "..", ".git") or ":" in parts[0] or ".." in parts)
