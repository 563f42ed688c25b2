"""Replacing a file in one step."""

from __future__ import annotations

import errno
import os
import stat
import time
from _thread import get_ident

from promoter import disk
from promoter.refusal import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

# On Windows a file cannot be replaced while an editor or a virus scanner has it open.
_RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5)


class Changed(Exception):
    """Someone else wrote the file after we read it."""


def private_folder(path: str) -> None:
    """Like makedirs, whose mode reaches only the last folder."""
    if not os.path.isdir(path):
        private_folder(os.path.dirname(path))
        os.makedirs(path, 0o700, exist_ok=True)


def write_private(path: str, data: bytes, is_durable: bool = False) -> None:
    """For our own files, which need no check and which the last writer may win."""
    private_folder(os.path.dirname(path))
    temporary = f"{path}.{os.getpid()}-{get_ident()}.tmp"
    try:
        with open(temporary, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            if is_durable:
                file.flush()
                os.fsync(file.fileno())
        _put_in_place(temporary, path, lambda: True)
    finally:
        remove(temporary)


def replace(path: str, expected: bytes | None, data: bytes | None, is_private: bool) -> None:
    """Writes through a symlink and keeps mode and owner. None stands for no file."""
    real = os.path.realpath(path)
    folder = os.path.dirname(real)
    temporary = temporary_name(real)
    facts = None if expected is None else _writable(real)
    if is_private:
        private_folder(folder)
    else:
        os.makedirs(folder, exist_ok=True)
    try:
        if data is not None:
            remove(temporary)
            _write_new(temporary, data, facts, 0o600 if is_private or facts else 0o666)
        _put_in_place(
            None if data is None else temporary, real, lambda: disk.read(real) == expected
        )
    finally:
        remove(temporary)
    _sync(folder)


def temporary_name(path: str) -> str:
    """Fixed, as only the lock's holder writes: what a killed run left can be found again."""
    folder, name = os.path.split(os.path.realpath(path))
    return os.path.join(folder, f".{name}.promote-memory.tmp")


def folded(name: str) -> str:
    """The same for names that a disk which ignores case and Unicode form takes for one."""
    from unicodedata import normalize

    return normalize("NFD", normalize("NFD", name).casefold())


def check_deletes_nothing_written(written: Iterable[str], deleted: Iterable[str]) -> None:
    """Refuses when a path to write and a path to delete are two names of one file."""
    doomed = {folded(os.path.realpath(path)): path for path in deleted}
    for path in written if doomed else ():
        other = doomed.get(folded(os.path.realpath(path)), path)
        if other != path and disk.stamp(path) and disk.stamp(path) == disk.stamp(other):
            raise Refusal(
                f"{path} and {other} are one file here, which this would write and then delete",
                "Nothing was changed. Give that file another name, and try again.",
            )


def remove(path: str) -> None:
    if os.path.lexists(path):
        os.unlink(path)


def remove_folder(path: str) -> None:
    """It is renamed first, so that a kill leaves no half of it under its name."""
    from shutil import rmtree

    rmtree(aside := f"{path}.removed", ignore_errors=True)
    os.rename(path, aside)
    rmtree(aside, ignore_errors=True)


def keep_newest(folder: str, count: int) -> None:
    paths = [os.path.join(folder, name) for name in disk.names(folder)]
    if len(paths) > count:
        from contextlib import suppress

        for path in sorted(paths, key=disk.stamp)[:-count]:
            with suppress(FileNotFoundError):
                os.unlink(path)


def _put_in_place(new: str | None, path: str, is_unchanged: Callable[[], bool]) -> None:
    for pause in (*_RETRY_SECONDS, None):
        if not is_unchanged():
            raise Changed(path)
        try:
            if new:
                os.replace(new, path)
            else:
                os.unlink(path)
            return
        except PermissionError:
            if pause is None:
                raise
            time.sleep(pause)


def _writable(path: str) -> os.stat_result:
    try:
        facts = os.stat(path)
    except FileNotFoundError:
        raise Changed(path) from None
    # Renaming over a read-only file would succeed, against its owner's wish.
    if not facts.st_mode & 0o222 or not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "the file is read-only", path)
    return facts


def _write_new(path: str, data: bytes, like: os.stat_result | None, mode: int) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        if like:
            _copy_access(like, path)
        os.fsync(file.fileno())


def _copy_access(like: os.stat_result, path: str) -> None:
    """Only what differs is set, since not every file system has owners and modes."""
    from contextlib import suppress

    new = os.stat(path)
    # Anyone may give a file to a group of theirs, but only root to another owner.
    with suppress(PermissionError):
        if new.st_gid != like.st_gid:
            os.chown(path, -1, like.st_gid)
        if new.st_uid != like.st_uid:
            os.chown(path, like.st_uid, -1)
    try:
        if new.st_mode != like.st_mode:
            os.chmod(path, stat.S_IMODE(like.st_mode))
    except OSError as error:
        raise Refusal(
            f"The file system of {os.path.dirname(path)} refuses to keep a file's permissions",
            "Keep that folder on a file system that has them, or mount it with `noperm`.",
            "not_writable",
        ) from error


def _sync(folder: str) -> None:
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except PermissionError:
        # Windows opens no folder, and makes a rename durable by itself.
        return
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise
    finally:
        os.close(descriptor)
