"""Times `undo` of a sync at ten times the entries, and weighs `kept/` after a year of syncs.

Arguments name the parts to run.
"""

from __future__ import annotations

import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

from benchmarks import workloads
from benchmarks.scaling import call
from benchmarks.timing import LAUNCHER, Bench, Timing, report, scratch_bench

ENTRIES = 1000


@contextmanager
def two_machines() -> Iterator[tuple[Bench, Bench]]:
    with scratch_bench() as sender, scratch_bench() as receiver:
        remote = str(sender.home.path / "memory.git")
        sender.home.must("git", "init", "--bare", remote)
        who = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
        url = "https://example.invalid/team/shop.git"
        for words in (
            ("init",),
            ("commit", "--allow-empty", "-m", "shop"),
            ("remote", "add", "origin", url),
        ):
            sender.home.must("git", *who, *words, cwd=sender.project)
        shutil.copytree(sender.project, receiver.project, dirs_exist_ok=True)
        for bench in (sender, receiver):
            call(bench, "sync", remote=remote)
        yield sender, receiver


def undo_of_a_sync(count: int, is_edited: bool) -> Timing:
    """The sync brings a tenth more entries, and a new status for about one in fifteen."""
    entries = re.split(r"(?m)^(?=## )", workloads.journal(count + count // 10))[1:]
    closed = (e.replace("pending", "resolved") if n % 5 == 0 else e for n, e in enumerate(entries))
    before, after, mine = "".join(entries[:count]), "".join(closed), "## My own notes\n"
    with two_machines() as (sender, receiver):
        for text in (before, after):
            sender.journal.write_text(text)
            call(sender, "sync")
            call(receiver, "sync")
        receiver.journal.write_text(after + mine * is_edited)
        receiver.once([LAUNCHER, "undo", "--dry-run"])
        timing = receiver.once([LAUNCHER, "undo"])
        if receiver.journal.read_text() != before + mine * is_edited:
            raise SystemExit("undo did not give the journal back")
    return timing


def growth() -> None:
    for is_edited, name in ((False, "untouched"), (True, "edited since")):
        small, large = (undo_of_a_sync(count, is_edited) for count in (ENTRIES, 10 * ENTRIES))
        report(
            f"undo of a sync, {name}", large, large.seconds / small.seconds, 12, f"× {ENTRIES:,}"
        )


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def year() -> None:
    """An entry a day. Each week has a new lesson and a rewording, and each month a retirement."""
    rules = iter(workloads.sentences(1000))
    with two_machines() as (sender, receiver):
        for day in range(365):
            for bench in (sender, receiver):
                bench.home.environment["PROMOTER_TODAY"] = str(date(2026, 1, 1) + timedelta(day))
            call(
                sender, "add", kind="error", text=next(rules), solution=next(rules), cause="a slip"
            )
            if day % 7 == 0:
                call(sender, "add", kind="rule", text=next(rules), promote=True)
                lessons = [lesson["id"] for lesson in call(sender, "status")["lessons"]]
                call(sender, "edit", id=lessons[day % len(lessons)], rule=next(rules))
                if day % 28 == 21:
                    call(sender, "retire", id=lessons[0])
            call(sender, "sync")
            call(receiver, "sync")
        state = receiver.home.config / "promote-memory"
        memory, kept = size_of(receiver.journal.parent), size_of(state / "kept")
        history = (state / "history.db").stat().st_size
    print(f"memory {memory:,} bytes, kept/ {kept:,}, history.db {history:,}")
    report("kept/ after a year of daily syncs", Timing(0, 0, 0, ""), kept / memory, 1, "× memory")


def main() -> None:
    parts = {"growth": growth, "year": year}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
