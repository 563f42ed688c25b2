"""Times whole processes through the launcher, against `python3 -I -S -c pass` in the same run."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from evals.rig.home import REPOSITORY, Home
from promoter.hosts.claude_code.project import directory_key

LAUNCHER = str(REPOSITORY / "bin" / "promote-memory")
FLOOR = [os.path.realpath(sys.executable), "-I", "-S", "-c", "pass"]


class Timing(NamedTuple):
    seconds: float
    ratio: float
    megabytes: float
    output: str


class Bench:
    def __init__(self, folder: Path) -> None:
        self.home = Home(folder)
        del self.home.environment["PROMOTER_PYTHON"]
        self.home.environment["PATH"] = f"{Path(sys.executable).parent}:/usr/bin:/bin"
        self.home.environment["CLAUDE_PLUGIN_ROOT"] = str(REPOSITORY)
        self.project = self.home.path / "shop"
        (self.project / ".git").mkdir(parents=True)
        self.keyed = self.home.config / "projects" / directory_key(str(self.project))
        self.journal = self.keyed / "memory" / "errors.md"
        self.journal.parent.mkdir(parents=True)
        self.home.must(LAUNCHER, "status")

    def edit_journal(self) -> None:
        with self.journal.open("a") as file:
            file.write(f"\n## [ERR-20260301-{os.urandom(2).hex()}] x\n\n### Summary\nIt fails\n")

    def time(
        self, command: list[str], runs: int, prepare: Callable[[], str | None] = str
    ) -> Timing:
        """Medians. The floor is timed before each run, so both feel the same load."""
        self.once(command, prepare() or "")
        pairs = [(self.once(FLOOR, ""), self.once(command, prepare() or "")) for _ in range(runs)]
        floor, seconds = (statistics.median(t.seconds for t in side) for side in zip(*pairs))
        return pairs[-1][1]._replace(seconds=seconds, ratio=seconds / floor)

    def once(self, command: list[str], stdin: str = "") -> Timing:
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
            given.write(stdin.encode())
            given.seek(0)
            start = time.perf_counter()
            process = subprocess.Popen(
                command,
                cwd=self.project,
                env=self.home.environment,
                stdin=given,
                stdout=printed,
                stderr=printed,
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            printed.seek(0)
            output = printed.read(100_000).decode(errors="replace")
        if process.returncode:
            raise SystemExit(f"{command} failed: {output}")
        unit = 2**20 if sys.platform == "darwin" else 2**10
        return Timing(seconds, 0, usage.ru_maxrss / unit, output)


@contextmanager
def scratch_bench() -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        yield Bench(Path(folder))


def hook_command(event: str, position: int = 0) -> list[str]:
    hooks = json.loads((REPOSITORY / "hooks" / "hooks.json").read_text())["hooks"]
    return ["/bin/sh", "-c", hooks[event][position]["hooks"][0]["command"]]


def report(work: str, timing: Timing, value: float, most: float, unit: str = "× floor") -> None:
    verdict = "ok" if value <= most else "MISS"
    print(f"{work:44}{timing.seconds * 1000:7.0f} ms {value:7.2f} of {most:g} {unit:16}{verdict}")
