"""Kills, races, full disks and damaged state."""

import errno
import itertools
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from evals.rig.home import REPOSITORY
from promoter import disk
from promoter.store import files
from tests.entries import distinct_errors, error, learning
from tests.world import FIXTURES, LAUNCHER, World

KILLED_AT = Path(__file__).with_name("killed_at.py")
VERBS = {
    "apply": ([], ["apply"]),
    "undo": (["apply"], ["undo"]),
    "retire": (["apply"], ["retire", "ERR-20260301-001", "--reason", "gone"]),
    "edit": (["apply"], ["edit", "LEARN-20260301-001", "--rule", "Take a backup."]),
    "move": (["apply"], ["apply", "--team", "ERR-20260301-001"]),
    "add": ([], ["add", "task", "Ship it"]),
    "add and promote": ([], ["add", "rule", "Use pnpm, not npm", "--promote"]),
    "guard": (["apply"], ["guard", "ERR-20260301-001", "--command", "npm"]),
    "relink": (["add", "task", "Ship it", "--project", "../earlier"], ["relink", "../earlier"]),
}


def timeless(world):
    stamp = rb"(promoted|reworded|project-id): .*"
    kept = ((path, data) for path, data in world.snapshot().items() if not path.endswith(".tmp"))
    return {path: re.sub(stamp, b"", data) for path, data in kept}


@pytest.fixture(params=VERBS)
def ready(request, world, tmp_path):
    """The command, the files before and after it, and a way back to the start."""
    preparation, command = VERBS[request.param]
    world.write(world.errors, error())
    world.write(world.learnings, learning(context="all projects"))
    world.write(world.memory_md, "- mine\n")
    world.write(world.claude_md, "mine too\n")
    World(world.home, "earlier")
    os.chdir(world.root)
    if preparation:
        world.ok(*preparation)
    before = timeless(world)
    shutil.copytree(world.home.path, tmp_path / "start")

    def reset():
        os.chdir(tmp_path)
        shutil.rmtree(world.home.path)
        shutil.copytree(tmp_path / "start", world.home.path)
        os.chdir(world.root)

    world.ok(*command)
    after = timeless(world)
    assert after != before
    reset()
    return command, before, after, reset


def killed_at(world, step, command):
    done = world.home.run(
        sys.executable, KILLED_AT, step, *command, cwd=world.root, PYTHONPATH=str(REPOSITORY)
    )
    assert done.returncode in (0, -signal.SIGKILL), done.stderr
    return bool(done.returncode)


def test_a_kill_at_any_write_step_leaves_whole_files_and_the_next_run_converges(world, ready):
    command, before, after, reset = ready
    for step in itertools.count(1):
        if not killed_at(world, step, command):
            break
        now = timeless(world)
        assert all(now.get(path) in (before.get(path), after.get(path)) for path in {*now, *before})
        world.ok(*command)
        assert timeless(world) == after, step
        assert list(world.home.path.rglob("*.promote-memory.tmp")) == []
        reset()
    assert step > 4


def test_an_edit_after_a_kill_survives_and_nothing_is_doubled(world):
    for step in itertools.count(1):
        shutil.rmtree(world.home.config, ignore_errors=True)
        world.write(world.errors, error())
        if not killed_at(world, step, ["apply"]):
            break
        world.append(world.memory_md, "- mine\n")
        world.append(world.errors, "\n")
        world.ok("apply")
        assert sorted(line[:4] for line in world.lines()) == ["- [T", "- mi"], step
        assert (world.codes(), world.findings()) == (["closed"], {})
    assert step > 10


def test_a_disk_that_fills_at_any_step_is_named_and_the_next_run_converges(
    world, ready, monkeypatch
):
    command, before, after, reset = ready
    real = os.fsync
    for step in itertools.count(1):
        calls = itertools.count(1)

        def fsync(descriptor, calls=calls, step=step):
            if next(calls) >= step:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            real(descriptor)

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            result = world.run(*command)
        if not result.status:
            break
        assert "No space left on device" in result.err
        now = timeless(world)
        assert all(now.get(path) in (before.get(path), after.get(path)) for path in {*now, *before})
        world.ok(*command)
        assert timeless(world) == after, step
        reset()
    assert step > 2


def test_a_real_process_that_cannot_grow_a_file_changes_nothing(world):
    world.write(world.errors, error() + "<!-- padding -->\n" * 40_000)
    world.home.must(LAUNCHER, "status", cwd=world.root)
    before = world.snapshot()
    done = world.home.run("bash", "-c", 'ulimit -f 100; exec "$0" apply', LAUNCHER, cwd=world.root)
    assert (done.returncode, world.snapshot()) == (1, before)
    assert "errors.md: File too large" in done.stderr


def test_a_read_only_file_is_named_and_nothing_changes(world, ready):
    command, before, after, _ = ready
    changing = [Path(path) for path in before if before[path] != after.get(path)] or [
        world.write(world.memory / "tasks.md", "")
    ]
    for path in changing:
        untouched, mode = timeless(world), path.stat().st_mode
        path.chmod(0o444)
        assert f"{path}: the file is read-only" in world.refused(*command)
        assert timeless(world) == untouched
        path.chmod(mode)
    world.ok(*command)
    assert timeless(world) == after


@pytest.mark.parametrize("name", ["history.db", "failures.db"])
def test_a_corrupt_database_is_named_and_loses_no_lesson(world, name):
    world.write(world.errors, error())
    world.ok("apply")
    world.write(world.state / name, b"not a database" * 100)
    world.append(world.errors, distinct_errors(1, 2))
    assert "is corrupt" in world.ok("plan")
    assert "is corrupt" in world.ok("apply")
    assert len(world.lines()) == len(world.json("status")["lessons"]) == 2


@pytest.mark.parametrize(
    "damage", [(b"TABLE holds", b"T\xffBLE holds"), (b'"promoted", ', b'"promoted"; ')]
)
def test_one_bad_byte_in_history_is_named(world, damage):
    world.write(world.errors, error())
    world.ok("apply")
    history = world.state / "history.db"
    history.write_bytes(history.read_bytes().replace(*damage))
    assert "is corrupt" in "".join(world.run("undo")[1:])


def test_a_newer_database_is_refused_untouched(world, ready):
    command, before, *_ = ready
    world.state.mkdir(exist_ok=True)
    with sqlite3.connect(world.state / "history.db") as database:
        database.execute("PRAGMA user_version = 3")
    data = (world.state / "history.db").read_bytes()
    assert "newer promote-memory" in world.refused(*command)
    assert (timeless(world), (world.state / "history.db").read_bytes()) == (before, data)


def at_once(home, commands):
    home.must(LAUNCHER, "status")
    started = [
        subprocess.Popen([LAUNCHER, *map(str, c)], env=home.environment, stdout=subprocess.DEVNULL)
        for c in commands
    ]
    assert [process.wait(200) for process in started] == [0] * len(commands)


def test_twenty_projects_promote_to_one_claude_md_at_once(home):
    projects = [World(home, f"project{n}") for n in range(20)]
    for n, project in enumerate(projects):
        project.write(
            project.learnings, learning(content=f"Drain queue{n} first", context="all projects")
        )
    at_once(home, [["apply", "--project", project.root] for project in projects])
    assert sorted(projects[0].lines(projects[0].claude_md)) == sorted(
        f"- Drain queue{n} first" for n in range(20)
    )
    assert all(project.codes() == ["closed"] for project in projects)


def test_add_races_apply(world):
    adds = (["add", "learning", f"Drain queue{n} first", "--context", f"job{n}"] for n in range(8))
    at_once(world.home, [[*c, "--project", world.root] for add in adds for c in (add, ["apply"])])
    world.ok("apply")
    assert (
        len({entry["id"] for entry in world.entries()})
        == len(set(world.lines()))
        == len(world.lines())
        == 8
    )


@pytest.mark.parametrize("victim", ["memory_md", "errors"])
def test_an_outside_edit_between_plan_and_write_survives(world, monkeypatch, victim):
    world.write(world.errors, error())
    world.write(world.memory_md, "- mine\n")
    path, real, pending = getattr(world, victim), files._write_new, [True]

    def write_new(temporary, *rest):
        real(temporary, *rest)
        if path.name in temporary and pending and pending.pop():
            world.append(path, "<!-- from an editor -->\n")

    monkeypatch.setattr(files, "_write_new", write_new)
    world.ok("apply")
    assert "from an editor" in world.read(path)
    assert (len(world.lines()), world.codes()) == (2, ["closed"])


def oversized(path):
    with path.open("wb") as file:
        file.truncate(disk.MAX_BYTES + 1)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (os.mkfifo, "FIFO"),
        (os.mkdir, "directory"),
        (oversized, "32 MB"),
        (lambda path: path.write_bytes(bytes(range(256)) * 9), "binary"),
    ],
)
def test_what_is_no_journal_is_refused(world, make, cause):
    world.memory.mkdir(parents=True)
    make(world.errors)
    assert cause in world.refused("apply")
    assert cause in world.refused("plan", "--from", world.errors)


def test_state_is_private(world):
    world.write(world.claude_md, "mine\n")
    world.write(world.learnings, learning(context="all projects"))
    world.brief()
    world.ok("apply")
    world.fail("a", "fatal: no remote called origin")
    cache = Path(os.environ["XDG_CACHE_HOME"]) / "promote-memory" / "index"
    paths = [world.state, *world.state.rglob("*"), cache, *cache.iterdir()]
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


def test_a_state_directory_of_format_1_opens_whole(home):
    """The fixture was written by version 0.1.0. Never regenerate it."""
    shutil.copytree(FIXTURES / "format-1", home.config)
    world = World(home, "shop")
    (home.config / "projects").mkdir()
    world.memory.parent.mkdir()
    (home.config / "memory").rename(world.memory)
    with sqlite3.connect(world.state / "history.db") as history:
        for table, column in (
            ("runs", "project"),
            ("runs", "memory_dir"),
            ("runs", "edits"),
            ("events", "event"),
        ):
            for old, new in (
                ("/tmp/format-1/.claude/projects/-tmp-format-1-code-shop/memory", world.memory),
                ("/tmp/format-1", home.path),
            ):
                history.execute(
                    f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (old, str(new))
                )
    with sqlite3.connect(world.state / "failures.db") as failures:
        failures.execute("UPDATE sightings SET project = ?", (ascii(str(world.root)),))

    status = world.json("status")
    assert [(one["target"], one["loaded"], one["pinned"]) for one in status["lessons"]] == [
        ("project", True, True),
        ("global", True, False),
    ]
    assert status["lessons"][0]["failures"] == {"before": 2, "since": 0}
    assert [one["reason"] for one in status["retired"]] == ["we left eslint"]
    assert status["room"]["memory_lessons"]["limit"] == 30
    assert (status["findings"], status["warnings"]) == ([], [])
    assert world.codes() == ["closed", "closed", "held", "closed"]
    assert len(world.json("log")["events"]) == 8
    assert "Keep SQLite" in world.ok("prime")
    world.ok("undo")
    assert len(world.lines()) == 2
