"""One writer at a time for each Claude configuration. The kernel frees a dead process's lock."""

from __future__ import annotations

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from promoter.refusal import Refusal
from promoter.store.files import private_folder

PATIENCE_SECONDS = 90


@contextmanager
def locked(state_dir: str) -> Iterator[None]:
    private_folder(state_dir)
    descriptor = os.open(os.path.join(state_dir, "lock"), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _try_lock(descriptor):
            if time.monotonic() > deadline:
                raise Refusal("Another promote-memory is still writing", "Wait for it, then retry.")
            time.sleep(0.02)
        yield
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
