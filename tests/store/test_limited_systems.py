"""Pythons and file systems that lack something."""

import _sqlite3
import errno
import json
import os
import sqlite3
import sys

from evals.rig.home import REPOSITORY
from promoter.store import lock
from tests.entries import error


def refuse(*_):
    raise PermissionError(errno.EPERM, "Operation not permitted")


def test_a_python_without_sqlite_gets_a_hint(world, home):
    script = "import sys; sys.modules['_sqlite3'] = None; import promoter.cli as c; exit(c.main())"
    done = home.run(
        sys.executable, "-c", script, "status", "--json", cwd=world.root, PYTHONPATH=str(REPOSITORY)
    )
    refusal = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (1, "")
    assert "without its sqlite3 module" in refusal["error"]
    assert "PROMOTER_PYTHON" in refusal["hint"]


def test_an_old_sqlite_is_named_with_the_minimum(world, monkeypatch):
    monkeypatch.setattr(_sqlite3, "sqlite_version", "3.22.0")
    world.fail("a", "fatal: no remote called origin")
    assert "SQLite 3.22.0; 3.24 or later" in world.findings()["hook_fault"]["message"]


def test_a_refused_lock_is_blamed_on_the_file_system(world, monkeypatch):
    class WithoutLocks(sqlite3.Connection):
        def execute(self, *_):
            raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr(lock, "connect", lambda *_: WithoutLocks(":memory:"))
    assert "a file system with locks" in world.refused("add", "task", "Ship it")


def test_a_refused_chmod_of_a_journal_is_blamed_on_the_file_system(world, monkeypatch):
    world.ok("add", "task", "Ship it")
    world.write(world.errors, error()).chmod(0o644)
    before = world.read(world.errors)
    monkeypatch.setattr(os, "chmod", refuse)
    assert "refuses to keep a file's permissions" in world.refused("apply")
    assert world.read(world.errors) == before


def test_a_refused_chmod_of_a_database_is_blamed_on_the_file_system(world, monkeypatch):
    monkeypatch.setattr(os, "chmod", refuse)
    assert "a file system that has permissions" in world.refused("add", "task", "Ship it")
