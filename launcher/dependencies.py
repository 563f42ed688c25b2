"""Installs the hash-pinned packages once, with whichever of uv, pip or ensurepip is there."""

from __future__ import annotations

import compileall
import glob
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator

from promoter.hosts.claude_code.names import SANDBOX_HINT
from promoter.refusal import Refusal
from promoter.store.database import DatabaseError
from promoter.store.lock import locked
from promoter.text.secrets import masked

# Claude Code stops waiting for an inline command after 120 seconds.
SECONDS = 85
# An installer's last line says only that it found nothing. The cause is in an earlier one.
_CAUSES = (
    (
        r"certificate verify failed[^'(]*|invalid peer certificate.*",
        "the certificate of the package index is not trusted",
        "If your network inspects TLS, set PIP_CERT (for uv, SSL_CERT_FILE) to its CA bundle.",
    ),
    (
        r"(?:Cannot|Unable to) connect to proxy|Tunnel connection failed[^']*|tunnel error.*",
        "the proxy cannot be used",
        "Check HTTPS_PROXY and pip's `proxy` setting, or unset them.",
    ),
    (
        r"Failed to establish a new connection[^']*|(?:tcp connect|dns) error|\w+ timed out",
        "the package index cannot be reached",
        "",
    ),
)


def check_server_can_run() -> None:
    """The MCP package imports `cryptography`, and building that takes Rust and several minutes."""
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        raise Refusal(
            "`mcp` and `serve` cannot be set up with an Intel Python on macOS, for which the "
            "package `cryptography` has no wheel",
            "Every other command works. On Apple silicon, set PROMOTER_PYTHON to an arm64 Python. "
            "On an Intel Mac, install Rust, and run `pip install '.[server]'` in your clone.",
        )


def install(requirements: str, packages: str) -> None:
    """The folder appears whole or not at all."""
    deadline = time.monotonic() + SECONDS
    try:
        with locked(os.path.dirname(packages)):
            if not os.path.isdir(packages):
                _install(requirements, packages, deadline)
    except (OSError, DatabaseError) as error:
        message = f"Cannot write {os.path.dirname(packages)}: {getattr(error, 'strerror', error)}"
        raise Refusal(
            message, f"Make it writable, or set XDG_CACHE_HOME. {SANDBOX_HINT}"
        ) from error


def _install(requirements: str, packages: str, deadline: float) -> None:
    staging, failure = f"{packages}.partial", ""
    if sys.stderr.isatty():
        print("promote-memory: installing its Python packages, once…", file=sys.stderr)
    attempts = _attempts()
    for tried, installer in enumerate(attempts):
        shutil.rmtree(staging, ignore_errors=True)
        options = ["--quiet", "--require-hashes", "--no-deps", "--target", staging]
        # One that waits for a dead index must leave time for the next.
        seconds = (deadline - time.monotonic()) / (len(attempts) - tried)
        failure = _run([*installer, *options, "-r", requirements], seconds)
        if not failure and not (os.path.isdir(staging) and os.listdir(staging)):
            failure = "the installer put them elsewhere; see `root` in `pip config list`"
        if not failure:
            compileall.compile_dir(staging, quiet=2)
            os.rename(staging, packages)
            return
    shutil.rmtree(staging, ignore_errors=True)
    if not failure:
        raise Refusal(
            f"Its packages cannot be installed: there is no uv, and {sys.executable} has neither "
            "pip nor ensurepip",
            "Install uv or pip (apt install python3-pip), then run this again.",
        )
    cause, hint = _cause_and_hint(failure)
    raise Refusal(
        f"Its packages could not be installed: {masked(cause)[:300]}",
        f"{hint} The first run needs the network, to reach PyPI or the index that pip is set to. "
        f"Offline, point PIP_FIND_LINKS at wheels for {requirements}. {SANDBOX_HINT}".lstrip(),
    )


def _cause_and_hint(failure: str) -> tuple[str, str]:
    for pattern, cause, hint in _CAUSES:
        if said := re.search(pattern, failure):
            return f"{cause} ({said[0].strip()})", hint
    return failure.splitlines()[-1].strip(), ""


def _attempts() -> list[list[str]]:
    """The wheels in PIP_FIND_LINKS come first. They are named, as uv reads no setting of pip's."""
    installers = list(_installers())
    links = [f"--find-links={link}" for link in os.environ.get("PIP_FIND_LINKS", "").split()]
    local = [[*installer, "--no-index", *links] for installer in installers if links]
    return local + installers


def _installers() -> Iterator[list[str]]:
    if uv := shutil.which("uv"):
        yield [uv, "pip", "install", "--python", sys.executable]
    pip = ["install", "--disable-pip-version-check", "--no-input", "--retries=1", "--timeout=15"]
    # A prefix from the user's settings cannot be combined with --target.
    pip.append("--prefix=")
    if not _run([sys.executable, "-c", "import pip"], 20):
        yield [sys.executable, "-m", "pip", *pip]
        return
    bundled = os.path.join(os.path.dirname(os.__file__), "ensurepip", "_bundled")
    # Debian keeps ensurepip's wheel in a folder of its own. A pip wheel runs as it is.
    for folder in (bundled, "/usr/share/python-wheels"):
        for wheel in glob.glob(os.path.join(glob.escape(folder), "pip-*.whl"))[:1]:
            yield [sys.executable, os.path.join(wheel, "pip"), *pip]
            return


def _run(command: list[str], seconds: float) -> str:
    """What it said as it failed, or nothing. It runs in /, where no project can shadow pip."""
    environment = {**os.environ, "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}
    environment.pop("PIP_ROOT", None)
    try:
        done = subprocess.run(
            command,
            cwd="/",
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=max(seconds, 1),
        )
    except subprocess.TimeoutExpired:
        return f"the installer did not finish in {seconds:.0f} seconds"
    except OSError as error:
        return str(error)
    said = done.stderr.decode(errors="replace").strip() or "the installer failed"
    return said if done.returncode else ""
