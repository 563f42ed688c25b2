"""Times the counting of 50 watches over 500 MB of transcripts, against a `scan` of them."""

from __future__ import annotations

import itertools
import json
import random
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks import workloads
from benchmarks.timing import LAUNCHER, Bench, report, scratch_bench
from evals.rig.tool_calls import tool_call
from evals.rig.transcripts import typed

MEGABYTES, MEGABYTES_A_CONVERSATION = 500, 2
_CHECKS = ("npm test", "npm run lint", "pytest", "go test", "make check")
_FORBIDDEN = ("pip install", "yarn", "sudo", "git stash", "git rebase")
_OPTIONS = ("--force", "--no-verify", "--amend", "--all", "--tags")
_ENDINGS = ("ts", "py", "go", "md", "sql")
_COMMANDS = (
    "git status --short && git diff --stat {file}",
    'git add {file} && git commit -m "Mend the {word}"',
    "git log --oneline -5 -- {file}",
    "git push origin {word}",
    "cd {folder} && {check} {word} 2>&1 | tail -30",
    "{check} {file}",
    'grep -rn "{word}" {folder} | head -20',
    "ls -la {folder}/{word}",
    "{forbidden} {word}",
)


def watches() -> Iterator[list[str]]:
    """Ten sorts, five of each."""
    for check, forbidden, option, ending in zip(_CHECKS, _FORBIDDEN, _OPTIONS, _ENDINGS):
        files = f"*.{ending}"
        yield ["--command", forbidden]
        yield ["--command", "git push", f"--with={option}"]
        yield ["--command", "git commit", f"--with={option}"]
        yield ["--command", check, "--without=--quiet"]
        yield ["--command", "git push", "--needs", check]
        yield ["--command", "git commit", "--needs", check, "--after-edit", files]
        yield ["--command", "git commit", "--needs-edit", "CHANGELOG.md", "--after-edit", files]
        yield ["--path", files, "--adds", "TODO"]
        yield ["--path", f"generated/{files}"]
        yield ["--tool", "ExitPlanMode", "--needs", check]


def write_conversation(bench: Bench, number: int) -> None:
    """A third of the calls are commands, and a sixth are edits. Few commands come twice."""
    dice, size = random.Random(number), 0
    words = " ".join(workloads.sentences(50)).split()
    with (bench.keyed / f"{number}.jsonl").open("w") as file:
        for step in itertools.count():
            if size >= MEGABYTES_A_CONVERSATION * 10**6:
                break
            day = f"2026-{1 + number // 28 % 12:02}-{1 + number % 28:02}"
            at = f"{day}T10:{step // 60:02}:{step % 60:02}.000Z"
            facts = {"cwd": str(bench.project), "timestamp": at}
            if step % 30 == 0:
                size += file.write(typed(" ".join(dice.choices(words, k=20)), **facts))
            tool, given = _call(bench.project, dice, words)
            fails = tool == "Bash" and dice.random() < 0.05
            output = f"Exit code 1\n{workloads.message(step)}" if fails else "some output\n" * 1000
            size += file.write(tool_call(f"t{number}_{step}", tool, given, output, fails, **facts))


def _call(project: Path, dice: random.Random, words: list[str]) -> tuple[str, dict[str, str]]:
    word, folder = f"part{dice.randrange(10**4)}", f"src/area{dice.randrange(20)}"
    file = f"{folder}/file{dice.randrange(20)}.{dice.choice(_ENDINGS)}"
    tool = dice.choice(("Bash", "Bash", "Edit", "Read", "Read", "Read"))
    if tool == "Bash":
        programs = {"check": dice.choice(_CHECKS), "forbidden": dice.choice(_FORBIDDEN)}
        command = dice.choice(_COMMANDS).format(word=word, folder=folder, file=file, **programs)
        return tool, {"command": command}
    old, new = (" ".join(dice.choices(words, k=100)) for _ in range(2))
    edit = {"old_string": old, "new_string": new} if tool == "Edit" else {}
    return tool, {"file_path": str(project / file), **edit}


def main(bench: Bench) -> None:
    flags = list(watches())
    (bench.project / "CLAUDE.md").write_text("".join(f"- Keep rule {n}\n" for n in range(50)))
    for line, check in enumerate(flags, 1):
        bench.once([LAUNCHER, "guard", f"CLAUDE.md:{line}", *check, "--watch"])
    conversations = MEGABYTES // MEGABYTES_A_CONVERSATION
    for number in range(conversations):
        write_conversation(bench, number)
    indexes = Path(bench.home.environment["XDG_CACHE_HOME"], "promote-memory", "index")
    counts = bench.home.config / "promote-memory" / "followed.db"

    def forget() -> None:
        shutil.rmtree(indexes)
        counts.unlink(missing_ok=True)

    pairs = []
    for _ in range(3):
        forget()
        scan = bench.once([LAUNCHER, "scan"])
        pairs.append((scan, bench.once([LAUNCHER, "status"])))
    scan, first = sorted(pairs, key=lambda pair: pair[1].seconds / pair[0].seconds)[1]
    rows = json.loads(bench.home.must(LAUNCHER, "status", "--json", cwd=bench.project))["followed"]
    if len(rows) != len(flags) or not (occasions := sum(row["occasions"] for row in rows)):
        raise SystemExit("The watches were not counted, so the time means nothing")
    print(f"{len(rows)} watches had {occasions:,} occasions; a scan took {scan.seconds:.1f} s")
    work = f"status, first count of {MEGABYTES} MB"
    report(work, first, first.seconds / scan.seconds, 1.5, "× scan")
    report(work, first, first.megabytes, 100, "MB")
    again = bench.time([LAUNCHER, "status"], 15)
    report("status, nothing new", again, again.ratio, 15)
    numbers = itertools.count(conversations)
    more = bench.time([LAUNCHER, "status"], 9, lambda: write_conversation(bench, next(numbers)))
    (bench.project / "CLAUDE.md").unlink()
    without = bench.time([LAUNCHER, "status"], 15)
    for work, timing in (("one more conversation", more), ("nothing new, no watch", without)):
        print(f"status, {work:36}{timing.seconds * 1000:7.0f} ms {timing.ratio:7.2f} × floor")


if __name__ == "__main__":
    with scratch_bench() as scratch:
        main(scratch)
