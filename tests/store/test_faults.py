"""Kills, races and damaged state in a promotion. test_every_writer.py has the other verbs."""

import itertools
import os
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

from promoter import disk
from tests.entries import distinct_errors, error, learning
from tests.store.killed_at import killed_at
from tests.world import FIXTURES, LAUNCHER, World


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


def test_a_real_process_that_cannot_grow_a_file_changes_nothing(world):
    world.write(world.errors, error() + "<!-- padding -->\n" * 40_000)
    world.home.must(LAUNCHER, "status", cwd=world.root)
    before = world.snapshot()
    done = world.home.run("bash", "-c", 'ulimit -f 100; exec "$0" apply', LAUNCHER, cwd=world.root)
    assert (done.returncode, world.snapshot()) == (1, before)
    assert "errors.md: File too large" in done.stderr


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
