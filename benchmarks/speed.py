"""Times whole processes through the launcher, against `python3 -I -S -c pass` in the same run."""

from __future__ import annotations

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks import workloads
from evals.rig.home import REPOSITORY, Home
from promoter.hosts.claude_code.project import directory_key

LAUNCHER = str(REPOSITORY / "bin" / "promote-memory")
FLOOR = [os.path.realpath(sys.executable), "-I", "-S", "-c", "pass"]
PARSE_LINES = """
import json, sys
for path in sys.argv[1:]:
    for line in open(path, "rb"):
        json.loads(line)
"""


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
        self._once(command, prepare() or "")
        pairs = [(self._once(FLOOR, ""), self._once(command, prepare() or "")) for _ in range(runs)]
        floor, seconds = (statistics.median(t.seconds for t in side) for side in zip(*pairs))
        return pairs[-1][1]._replace(seconds=seconds, ratio=seconds / floor)

    def _once(self, command: list[str], stdin: str) -> Timing:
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


def hook_command(event: str, position: int = 0) -> list[str]:
    hooks = json.loads((REPOSITORY / "hooks" / "hooks.json").read_text())["hooks"]
    return ["/bin/sh", "-c", hooks[event][position]["hooks"][0]["command"]]


def report(work: str, timing: Timing, value: float, most: float, unit: str = "× floor") -> None:
    verdict = "ok" if value <= most else "MISS"
    print(f"{work:44}{timing.seconds * 1000:7.0f} ms {value:7.2f} of {most:g} {unit:16}{verdict}")


def time_scan(bench: Bench) -> None:
    workloads.write_transcripts(bench.keyed, bench.project, 500)
    indexes = Path(bench.home.environment["XDG_CACHE_HOME"], "promote-memory", "index")
    parsing = bench.time([*FLOOR[:-1], PARSE_LINES, *map(str, bench.keyed.glob("*.jsonl"))], 3)
    first = bench.time([LAUNCHER, "scan"], 3, lambda: shutil.rmtree(indexes))
    if "What you typed" not in first.output:
        raise SystemExit("scan found no message, so its time means nothing")
    work = "scan, 500 MB of transcripts"
    report(work, first, first.megabytes, 100, "MB")
    report(work, first, first.seconds / parsing.seconds, 3, "× json.loads")
    again = bench.time([LAUNCHER, "scan"], 15)
    report("scan, nothing new", again, again.ratio, 15)


def time_hooks(bench: Bench) -> None:
    bench.journal.write_text(workloads.journal(1000))
    conversations = itertools.count()

    def failure() -> str:
        event = {"tool_name": "Bash", "tool_input": {"command": "python3 run.py"}}
        error = f"Exit code 1\n{workloads.message(500)}"
        return json.dumps({**event, "error": error, "session_id": next(conversations)})

    timing = bench.time(hook_command("PostToolUseFailure"), 41, failure)
    if "A note from the journal" not in timing.output:
        raise SystemExit("The failure hook handed back no fix, so its time means nothing")
    report("failure hook, 1,000 entries", timing, timing.ratio, 3)

    def failure_after_an_edit() -> str:
        bench.edit_journal()
        return failure()

    timing = bench.time(hook_command("PostToolUseFailure"), 15, failure_after_an_edit)
    report("failure hook, one entry added", timing, timing.ratio, 12)
    timing = bench.time(hook_command("SessionStart"), 41, lambda: '{"source": "startup"}')
    report("start-up hook, 1,000 entries", timing, timing.ratio, 3)


def time_guards(bench: Bench) -> None:
    def time_call(work: str, command: str, most: float, denies: bool = False) -> None:
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        event = json.dumps({"session_id": "one", "cwd": str(bench.project), **call})
        timing = bench.time(hook_command("PreToolUse", 1), 41, lambda: event)
        if ('"deny"' in timing.output) != denies:
            raise SystemExit(f"The guard hook gave the wrong answer for: {work}")
        report(f"guard hook, {work}", timing, timing.ratio, most)

    def time_write(megabytes: int) -> Timing:
        content = 'print("a line")\n' * (megabytes * 2**16) + "breakpoint()"
        written = {"file_path": str(bench.project / "app.py"), "content": content}
        event = json.dumps({"cwd": str(bench.project), "tool_name": "Write", "tool_input": written})
        timing = bench.time(hook_command("PreToolUse", 1), 5, lambda: event)
        if '"deny"' not in timing.output:
            raise SystemExit("The guard hook let a large file pass, so its time means nothing")
        return timing

    script = "python3 - <<'END'\n" + 'print("a line of a long script")\n' * 140 + "END"
    time_call("no guard, 5 KB", script, 0.5)
    rules = bench.project / "CLAUDE.md"
    rules.write_text("".join(f"- Never run tool{number}x by hand\n" for number in range(100)))
    for number in range(100):
        flag = f"--command=tool{number}x run" if number else "--adds=breakpoint()"
        bench.home.must(LAUNCHER, "guard", f"{rules}:{number + 1}", flag, cwd=bench.project)
    time_call("100 guards, no word, 5 KB", script, 0.5)
    time_call("100 guards, a word", "make lint && tool99x list", 3)
    time_call("100 guards, a denial", "make lint && tool99x run", 3, denies=True)
    small, large = time_write(1), time_write(5)
    report("guard hook, 5 MB written", large, large.seconds / small.seconds, 5, "× 1 MB")


def time_plans(bench: Bench) -> None:
    plan = [LAUNCHER, "plan", "--json"]
    for state, prepare, limit in (("unchanged", str, 12), ("one added", bench.edit_journal, 18)):
        bench.journal.write_text(workloads.journal(1000))
        timing = bench.time(plan, 31, prepare)
        report(f"plan, 1,000 entries, {state}", timing, timing.ratio, limit)
        bench.journal.write_text(workloads.journal(10_000))
        large = bench.time(plan, 3, prepare)
        work = f"plan, 10,000 entries, {state}"
        report(work, large, large.seconds / timing.seconds, 10, "× 1,000 entries")
        report(work, large, large.megabytes, 200, "MB")


def time_status(bench: Bench) -> None:
    workloads.write_notes(bench.journal.parent, 2000)
    timing = bench.time([LAUNCHER, "status"], 31)
    if "orphan" not in timing.output:
        raise SystemExit("status found no unlinked note, so its time means nothing")
    report("status, 2,000 notes", timing, timing.ratio, 15)


def time_sync(bench: Bench) -> None:
    """Against a fetch and a status in a plain clone of the same repository."""
    home, remote, clone = bench.home, bench.home.path / "memory.git", bench.home.path / "clone"
    committer = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    home.must("git", "init", "--bare", remote)
    for number in range(50):
        project = home.path / f"project{number}"
        home.must("git", "init", project)
        home.must("git", *committer, "commit", "--allow-empty", "-m", number, cwd=project)
        home.must("git", "remote", "add", "origin", f"{project}.git", cwd=project)
        memory = home.config / "projects" / directory_key(str(project)) / "memory"
        memory.mkdir(parents=True)
        (memory / "errors.md").write_text(workloads.journal(10))
        home.must(LAUNCHER, "apply", cwd=project)
    home.must(LAUNCHER, "sync", "--remote", remote, cwd=bench.project)
    home.must("git", "clone", "--branch", "memory", remote, clone)
    if len(list(clone.glob("projects/*/memory/MEMORY.md"))) != 50:
        raise SystemExit("sync did not send every project, so its time means nothing")
    by_git = sum(
        bench.time(["git", "-C", str(clone), verb], 21).seconds for verb in ("fetch", "status")
    )
    start_up = bench.time([LAUNCHER, "sync", "--help"], 21).seconds
    timing = bench.time([LAUNCHER, "sync"], 21)
    ratio = (timing.seconds - start_up) / by_git
    report("sync, 50 projects, nothing to do", timing, ratio, 3, "× git")


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        bench = Bench(Path(folder))
        print(
            f"Python {sys.version.split()[0]}; floor {bench.time(FLOOR, 21).seconds * 1000:.1f} ms"
        )
        time_scan(bench)
        time_hooks(bench)
        time_plans(bench)
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        time_status(Bench(Path(folder)))
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        time_guards(Bench(Path(folder)))
    with tempfile.TemporaryDirectory(prefix="benchmark-") as folder:
        time_sync(Bench(Path(folder)))


if __name__ == "__main__":
    main()
