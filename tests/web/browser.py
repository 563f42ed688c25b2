"""A real Chromium that reaches nothing but loopback."""

import os
import shutil
from contextlib import contextmanager
from unittest import mock

import pytest

from evals.rig.home import TOOLS

# Read on import, since a test has none of the caller's environment.
_INSTALLED = shutil.which("chromium-headless-shell") or shutil.which("chromium")
_CHROMIUM = _INSTALLED or next(TOOLS.glob("browsers/chromium-*/*/chrome"), None)
_SKIP_NOTHING = os.environ.get("PROMOTER_SKIP_NOTHING")
_FLAGS = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Emulating a graphics card would take a third of the time.
    "--disable-gpu",
    "--disable-software-rasterizer",
]


def missing(message):
    (pytest.fail if _SKIP_NOTHING else pytest.skip)(message)


@contextmanager
def chromium(folder):
    if not _CHROMIUM:
        missing("no Chromium; run scripts/setup-browser")
    from playwright.sync_api import sync_playwright

    # With no TMPDIR, since Chromium puts a socket there, whose path must be short.
    with mock.patch.dict(os.environ, {"PATH": os.defpath, "HOME": str(folder)}, clear=True):
        playwright = sync_playwright().start()
    try:
        yield playwright.chromium.launch(executable_path=_CHROMIUM, args=_FLAGS)
    finally:
        playwright.stop()
