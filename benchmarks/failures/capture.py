"""Run every way in each NAME.yaml given and record its real output in NAME.jsonl beside it."""

from __future__ import annotations

import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

TIMEOUT_SECONDS = 60
MAX_OUTPUT = 10_000

# No user configuration and no network. The registry is a reserved name that never resolves.
ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "TERM": "dumb",
    "CARGO_NET_OFFLINE": "true",
    "GIT_ALLOW_PROTOCOL": "file",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "User",
    "GIT_AUTHOR_EMAIL": "user@example.com",
    "GIT_COMMITTER_NAME": "User",
    "GIT_COMMITTER_EMAIL": "user@example.com",
    "PIP_CONFIG_FILE": os.devnull,
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "PIP_NO_INDEX": "1",
    "npm_config_globalconfig": os.devnull,
    "npm_config_offline": "true",
    "npm_config_registry": "https://registry.invalid/",
    "npm_config_update_notifier": "false",
}


def toolchain_prefixes() -> list[str]:
    """Locate Python and Rust themselves: version-manager shims need the real home."""
    rust = subprocess.check_output(["rustc", "--print", "sysroot"], text=True)
    return [sys.base_prefix, rust.strip()]


def neutralise(text: str, prefixes: list[str]) -> str:
    """Replace this machine's paths and host name."""
    paths = dict.fromkeys([*prefixes, "/opt"], "/usr/local")
    paths.update(
        {
            str(Path.home()): "/home/user",
            str(Path(__file__).resolve().parents[2]): "/home/user/project",
        }
    )
    for real, neutral in paths.items():
        text = re.sub(rf"(?<![\w.-]){re.escape(real)}(?![\w-])", neutral, text)
    # A short host name can also be an ordinary word, as in "node:vm".
    return re.sub(rf"(?<![\w:/.-]){re.escape(socket.gethostname())}\b", "host", text)


def bash(script: str, cwd: Path, env: dict[str, str]) -> tuple[int, str]:
    """Return a script's exit code and merged output."""
    with subprocess.Popen(
        ["bash", "-c", script],
        cwd=cwd,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            output, _ = process.communicate(timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    code = process.returncode
    return (128 - code if code < 0 else code), output.decode(errors="replace")


def capture(name: str, way: dict[str, str], prefixes: list[str]) -> dict[str, str]:
    """Provoke one failure in a fresh directory."""
    with tempfile.TemporaryDirectory() as cwd, tempfile.TemporaryDirectory() as home:
        path = os.pathsep.join([*(f"{prefix}/bin" for prefix in prefixes), "/usr/bin", "/bin"])
        env = {**ENVIRONMENT, "HOME": home, "PATH": path}
        code, output = bash("set -e\n" + way.get("setup", ""), Path(cwd), env)
        if code != 0:
            sys.exit(f"{name}: setup failed\n{output}")
        code, output = bash(way["command"], Path(cwd), env)
        if code == 0:
            sys.exit(f"{name}: command succeeded\n{output}")
    output = neutralise(output, prefixes)[:MAX_OUTPUT]
    return {"case": name, "command": way["command"], "error": f"Exit code {code}\n{output}"}


def capture_file(source: Path) -> None:
    cases = yaml.safe_load(source.read_text(encoding="utf-8"))
    prefixes = toolchain_prefixes()
    records = [capture(case["name"], way, prefixes) for case in cases for way in case["ways"]]
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    source.with_suffix(".jsonl").write_text(lines, encoding="utf-8")
    print(f"Captured {len(records)} failures from {len(cases)} cases.")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit("usage: capture.py NAME.yaml...")
    for argument in sys.argv[1:]:
        capture_file(Path(argument))


if __name__ == "__main__":
    main()
