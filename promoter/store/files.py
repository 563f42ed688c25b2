"""Replacing a file in one step."""

from __future__ import annotations

import errno
import os
import stat

from promoter import disk


class Changed(Exception):
    """Someone else wrote the file after we read it."""


def private_folder(path: str) -> None:
    """Like makedirs, whose mode reaches only the last folder."""
    if not os.path.isdir(path):
        private_folder(os.path.dirname(path))
        os.makedirs(path, 0o700, exist_ok=True)


def write_private(path: str, data: bytes) -> None:
    """For our own files, which need no check and which the last writer may win."""
    private_folder(os.path.dirname(path))
    temporary = f"{path}.{os.getpid()}.tmp"
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(data)
        os.replace(temporary, path)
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
        if disk.read(real) != expected:
            raise Changed(path)
        if data is None:
            os.unlink(real)
        else:
            os.replace(temporary, real)
    finally:
        remove(temporary)
    _sync(folder)


def temporary_name(path: str) -> str:
    """Fixed, as only the lock's holder writes: what a killed run left can be found again."""
    folder, name = os.path.split(os.path.realpath(path))
    return os.path.join(folder, f".{name}.promote-memory.tmp")


def remove(path: str) -> None:
    if os.path.lexists(path):
        os.unlink(path)


def keep_newest(folder: str, count: int) -> None:
    paths = [os.path.join(folder, name) for name in disk.names(folder)]
    if len(paths) > count:
        from contextlib import suppress

        for path in sorted(paths, key=disk.stamp)[:-count]:
            with suppress(FileNotFoundError):
                os.unlink(path)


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
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        file.write(data)
        file.flush()
        if like:
            if os.geteuid() == 0 or like.st_gid in os.getgroups():
                os.fchown(file.fileno(), like.st_uid if os.geteuid() == 0 else -1, like.st_gid)
            os.fchmod(file.fileno(), stat.S_IMODE(like.st_mode))
        os.fsync(file.fileno())


def _sync(folder: str) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise
    finally:
        os.close(descriptor)
