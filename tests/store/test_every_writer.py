"""Every verb that writes, under a kill, a race, a full disk, a read-only file and a secret."""

import errno
import itertools
import os
import re
import shutil
import sqlite3
import subprocess
from pathlib import Path

import pytest

from promoter.store import files
from promoter.verbs.table import VERBS
from tests.store.killed_at import killed_at
from tests.store.writing_verbs import CALLS, furnish
from tests.text.test_secrets import BODY
from tests.world import LAUNCHER

OUR_OWN = ("muted.json", "tokens.json")
WITHOUT_HISTORY = ("mute", "token revoke", "export")


def timeless(world):
    stamp = rb"(promoted|reworded|project-id): .*"
    own = {str(world.state / name): world.read(world.state / name).encode() for name in OUR_OWN}
    kept = {**world.snapshot(), **own}.items()
    return {path: re.sub(stamp, b"", data) for path, data in kept if not path.endswith(".tmp")}


class Trial:
    """A command, the files before and after it, and a way back to the start."""

    def __init__(self, world, name, folder):
        self.world, self.name, self._start = world, name, folder / "start"
        furnish(world, "at all")
        os.chdir(world.root)
        self.command = CALLS[name](world, "at all")
        self.before = timeless(world)
        shutil.copytree(world.home.path, self._start)
        world.ok(*self.command)
        self.after = timeless(world)
        self.rewritten = [path for path in self.before if self.before[path] != self.after.get(path)]
        assert self.rewritten
        self.reset()

    def reset(self):
        os.chdir(self._start)
        shutil.rmtree(self.world.home.path)
        shutil.copytree(self._start, self.world.home.path)
        os.chdir(self.world.root)

    def check_each_file_is_whole(self):
        now, before, after = timeless(self.world), self.before, self.after
        assert all(now.get(path) in (before.get(path), after.get(path)) for path in {*now, *before})

    def check_it_converges(self):
        """A run that has landed may be refused a second time, as a stale plan is."""
        self.world.run(*self.command)
        assert timeless(self.world) == self.after
        assert list(self.world.home.path.rglob("*.promote-memory.tmp")) == []


@pytest.fixture(params=CALLS)
def trial(request, world, tmp_path):
    return Trial(world, request.param, tmp_path)


def test_no_verb_that_writes_is_left_out():
    assert {name.split()[0] for name in CALLS} == {v.name for v in VERBS.values() if v.writes}


def test_a_kill_at_any_write_step_leaves_whole_files_and_the_next_run_converges(world, trial):
    for step in itertools.count(1):
        if not killed_at(world, step, trial.command):
            break
        trial.check_each_file_is_whole()
        trial.check_it_converges()
        trial.reset()
    assert step > 2


def test_a_disk_that_fills_at_any_step_is_named_and_the_next_run_converges(
    world, trial, monkeypatch
):
    real = os.fsync
    for step in itertools.count(1):
        calls = itertools.count(1)

        def fsync(descriptor, calls=calls, step=step):
            if next(calls) >= step:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            real(descriptor)

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            result = world.run(*trial.command)
        if next(calls) <= step:
            break
        assert "No space left on device" in result.out + result.err
        trial.check_each_file_is_whole()
        trial.check_it_converges()
        trial.reset()
    assert step > 1


def test_three_runs_at_once_end_as_three_in_a_row(world, trial):
    for _ in range(3):
        world.run(*trial.command)
    in_a_row = timeless(world)
    trial.reset()
    world.home.must(LAUNCHER, "status")
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    started = [
        subprocess.Popen([LAUNCHER, *trial.command], env=world.home.environment, **pipes)
        for _ in range(3)
    ]
    said = b"".join(process.communicate(timeout=200)[0] for process in started)
    assert b"fault in promote-memory" not in said
    assert timeless(world) == in_a_row


def test_an_outside_edit_between_plan_and_write_survives(world, trial, monkeypatch):
    real = files._write_new
    shared = [path for path in trial.rewritten if path in trial.after and path.endswith(".md")]
    if not shared:
        assert {Path(path).name for path in trial.rewritten} <= {*OUR_OWN}
    for path in shared:
        pending = [True]

        def write_new(temporary, *rest, path=path, pending=pending):
            real(temporary, *rest)
            if temporary == files.temporary_name(path) and pending and pending.pop():
                world.append(Path(path), "\n<!-- from an editor -->\n")

        with monkeypatch.context() as patch:
            patch.setattr(files, "_write_new", write_new)
            result = world.run(*trial.command)
        assert not pending
        assert "from an editor" in world.read(Path(path))
        assert not result.status or "Hint: " in result.err
        trial.reset()


def test_a_read_only_file_is_named_and_stays(world, trial):
    for path in (Path(one) for one in trial.rewritten if Path(one).name not in OUR_OWN):
        path.chmod(0o444)
        result = world.run(*trial.command)
        assert f"{path}: the file is read-only" in result.out + result.err
        if trial.name in WITHOUT_HISTORY:
            trial.check_each_file_is_whole()
        else:
            assert timeless(world) == trial.before
        path.chmod(0o644)
        trial.check_it_converges()
        trial.reset()


@pytest.mark.parametrize("name", [name for name in CALLS if name not in WITHOUT_HISTORY])
def test_a_newer_database_is_refused_untouched(world, name, tmp_path):
    trial = Trial(world, name, tmp_path)
    world.state.mkdir(exist_ok=True)
    with sqlite3.connect(world.state / "history.db") as database:
        database.execute("PRAGMA user_version = 99")
    data = (world.state / "history.db").read_bytes()
    assert "newer promote-memory" in "".join(world.run(*trial.command)[1:])
    assert (timeless(world), (world.state / "history.db").read_bytes()) == (trial.before, data)


@pytest.mark.parametrize("name", CALLS)
def test_a_secret_stays_in_the_files_that_held_it(world, name):
    """The exact copies that `undo` needs keep it too, and `relink` carries a file whole."""
    furnish(world, f"ghp_{BODY}")
    os.chdir(world.root)
    said = world.ok(*CALLS[name](world, f"ghp_{BODY}"), "--json")
    cache = Path(os.environ["XDG_CACHE_HOME"], "promote-memory", "index")
    theirs = {world.errors, world.learnings, world.memory_md, world.claude_md}
    written = [
        path
        for path in (*world.home.path.rglob("*"), *cache.iterdir())
        if path.is_file() and path not in theirs and path.name not in ("old.md", "a.jsonl")
        if not {"kept", "backups"} & set(path.parts)
    ]
    assert BODY[:12] not in said
    assert [path for path in written if BODY[:12].lower() in world.read(path).lower()] == []
    for path in theirs:
        assert world.read(path).count(BODY) <= 1 + (name == "brief")
