"""Times every verb with ten times the entries, notes, projects or history.

Arguments name the sizes to grow.
"""

from __future__ import annotations

import json
import statistics
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import promoter
from benchmarks import workloads
from benchmarks.timing import LAUNCHER, Bench, Timing, report, scratch_bench
from promoter.hosts.claude_code.project import directory_key
from promoter.verbs.table import VERBS

ROUNDS = 3


def call(bench: Bench, verb: str, project: Path | None = None, **request: Any) -> Any:
    function = getattr(promoter, verb)
    return function(project or bench.project, environment=bench.home.environment, **request)


def printed_by(bench: Bench, verb: str) -> Any:
    """In a process of its own, since a child's peak memory starts at that of this one."""
    return json.loads(bench.home.must(LAUNCHER, verb, "--json", cwd=bench.project))


def new_project(bench: Bench, name: str, entries: int, seed: int) -> Path:
    project = bench.home.path / name
    (project / ".git").mkdir(parents=True)
    memory = bench.home.config / "projects" / directory_key(str(project)) / "memory"
    memory.mkdir(parents=True)
    (memory / "errors.md").write_text(workloads.journal(entries, seed))
    return project


def grow_entries(bench: Bench, count: int) -> None:
    bench.journal.write_text(workloads.journal(count))


def grow_notes(bench: Bench, count: int) -> None:
    workloads.write_notes(bench.journal.parent, count)
    index = bench.journal.with_name("MEMORY.md")
    index.write_text("".join(index.read_text().splitlines(keepends=True)[:100]))


def grow_projects(bench: Bench, count: int) -> None:
    for number in range(count):
        call(bench, "apply", new_project(bench, f"project{number}", 15, number))


def grow_history(bench: Bench, count: int) -> None:
    call(bench, "apply")
    lessons = [lesson["id"] for lesson in call(bench, "status")["lessons"]]
    for number, rule in enumerate(workloads.sentences(count)):
        change = {"rule": rule} if number % 2 else {"pin" if number % 4 else "unpin": True}
        call(bench, "edit", id=lessons[number // 4 % len(lessons)], **change)


GROWTHS: dict[str, tuple[Callable[[Bench, int], None], int]] = {
    "entries": (grow_entries, 1000),
    "notes": (grow_notes, 200),
    "projects": (grow_projects, 20),
    "history": (grow_history, 200),
}


def round_of_verbs(bench: Bench, number: int) -> Iterator[list[str]]:
    """Each command is run before the next is made. No conversations exist for `scan` to read."""
    lesson = printed_by(bench, "status")["lessons"][0]["id"]
    rule, other = workloads.sentences(2 + number)[:2]
    yield from (["plan"], ["status"], ["status", "--all"], ["show", lesson], ["log"], ["prime"])
    yield from (
        ["inbox"],
        ["search", "package5x"],
        ["search", "--all", "package5x"],
        ["scan"],
        ["mute"],
    )
    yield from (["brief", "--dry-run"], ["tidy"], ["demo"], ["export", str(bench.home.path / "v")])
    yield from (["edit", lesson, "--rule", rule], ["guard", lesson, "--command", f"tool{number}"])
    yield from (["retire", lesson], ["add", "error", other, "--cause", other, "--solution", rule])
    yield from (["apply"], ["undo"], ["token", "add", f"token{number}"])
    with bench.journal.with_name("MEMORY.md").open("a") as index:
        index.write(f"- [Gone](gone{number}.md)\n")
    findings = printed_by(bench, "status")["findings"]
    yield next(one["fix"].split()[1:] for one in findings if one["code"] == "dead_link")
    yield ["relink", str(new_project(bench, f"earlier{number}", 3, 1000 + number))]
    yield ["sync", "--remote", str(bench.home.path / "memory.git")]


def time_verbs(grow: Callable[[Bench, int], None], count: int) -> dict[str, Timing]:
    timings: dict[str, list[Timing]] = {}
    with scratch_bench() as bench:
        bench.home.must("git", "init", "--bare", "memory.git")
        bench.journal.write_text(workloads.journal(30))
        grow(bench, count)
        bench.once([LAUNCHER, "apply"])
        for number in range(1 + ROUNDS):
            for command in round_of_verbs(bench, number):
                name = command[0] + " --all" * ("--all" in command)
                timings.setdefault(name, []).append(bench.once([LAUNCHER, *command]))
    if untimed := VERBS.keys() - timings.keys():
        raise SystemExit(f"Not timed: {json.dumps(sorted(untimed))}")
    return {
        name: Timing(
            statistics.median(one.seconds for one in runs[1:]),
            0,
            max(one.megabytes for one in runs),
            "",
        )
        for name, runs in timings.items()
    }


def main() -> None:
    for size in sys.argv[1:] or GROWTHS:
        grow, count = GROWTHS[size]
        small, large = time_verbs(grow, count), time_verbs(grow, 10 * count)
        for verb, timing in large.items():
            work = f"{verb}, {10 * count:,} {size}"
            report(work, timing, timing.seconds / small[verb].seconds, 10, f"× {count:,}")
            report(work, timing, timing.megabytes, 200, "MB")


if __name__ == "__main__":
    main()
