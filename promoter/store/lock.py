"""One holder at a time, among processes and threads. The system frees a dead process's lock."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from promoter.refusal import Refusal
from promoter.store.database import DatabaseError, connect, is_busy

PATIENCE_SECONDS = 90
# Waiting in short turns lets Ctrl-C through.
_TURN_SECONDS = 0.05


@contextmanager
def locked(folder: str, name: str = "lock") -> Iterator[None]:
    """An exclusive transaction on an empty database, which works alike on every system."""
    path, deadline = os.path.join(folder, name), time.monotonic() + PATIENCE_SECONDS
    with closing(connect(path, _TURN_SECONDS)) as connection:
        while True:
            try:
                connection.execute("PRAGMA journal_mode = OFF")
                connection.execute("BEGIN EXCLUSIVE")
                break
            except DatabaseError as error:
                if not is_busy(error):
                    hint = "Delete that file, and keep its folder on a file system with locks."
                    raise Refusal(f"Cannot lock {path}: {error}", hint, "not_writable") from error
            if time.monotonic() > deadline:
                message = "Another promote-memory is still writing"
                raise Refusal(message, "Wait for it, then retry.", "busy")
        yield
