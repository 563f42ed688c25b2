"""An unreachable repository, a rejected push and a kill lose nothing."""

import itertools
import shutil

from tests.machines import settle
from tests.store.killed_at import killed_at

PUSH, LINT = "Never push to main", "Run the linter before a commit"


def test_sync_with_no_repository_says_how_to_name_one(world):
    assert "--remote" in world.refused("sync")


def test_a_repository_that_does_not_exist_is_not_created(world):
    world.refused("sync", "--remote", world.home.path / "missing.git")
    assert not (world.home.path / "missing.git").exists()


def test_an_unreachable_repository_is_a_refusal_that_status_shows(machines, laptop, desktop):
    laptop.learn(PUSH)
    before = laptop.files()
    away = machines.remote.rename(machines.folder / "away")
    laptop.refused("sync")
    assert laptop.files() == before and laptop.json("status")["sync"]["problem"]
    away.rename(machines.remote)
    settle(laptop, desktop)
    state = laptop.json("status")["sync"]
    assert desktop.files() == before
    assert state["remote"] == str(machines.remote) and state["last"] and not state["problem"]


def test_a_rejected_push_loses_nothing(machines, laptop, desktop):
    laptop.learn(PUSH)
    desktop.learn(LINT)
    desktop.sync()
    hook = laptop.write(machines.remote / "hooks" / "pre-receive", "#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    laptop.refused("sync")
    assert PUSH in laptop.read(laptop.memory_md)
    hook.unlink()
    tip = machines.tip()
    settle(laptop, desktop)
    assert laptop.files() == desktop.files() and len(laptop.lines()) == 2
    assert tip in machines.git("rev-list", "memory")


def test_a_repository_that_lost_its_history_deletes_nothing(machines, laptop, desktop):
    laptop.learn(PUSH)
    settle(laptop, desktop)
    before = laptop.files()
    machines.git("update-ref", "-d", "refs/heads/memory")
    settle(laptop, desktop)
    assert laptop.files() == desktop.files() == machines.new("server").files() == before


def test_a_repository_restored_from_a_backup_deletes_nothing(machines, laptop):
    laptop.learn(PUSH)
    laptop.sync()
    backup = machines.tip()
    laptop.learn(LINT)
    laptop.sync()
    machines.git("update-ref", "refs/heads/memory", backup)
    laptop.sync()
    assert len(laptop.lines()) == len(machines.new("server").lines()) == 2


def test_after_a_kill_at_any_write_step_the_next_run_converges(machines, laptop, desktop):
    for machine, rule in ((desktop, LINT), (laptop, PUSH)):
        machine.learn(rule)
        machine.append(machine.memory / "build.md", f"{machine.home.path.name}\n")
    desktop.sync()
    folders = {
        folder: shutil.copytree(folder, machines.folder / "saved" / folder.name)
        for folder in (laptop.home.config, machines.remote)
    }
    laptop.sync()
    merged = laptop.files()
    for step in itertools.count(1, 2):
        for folder, saved in folders.items():
            shutil.rmtree(folder)
            shutil.copytree(saved, folder)
        if not killed_at(laptop, step, ["sync"]):
            break
        laptop.sync()
        assert laptop.files() == merged, step
        assert "sync-conflicts" not in machines.everything_ever_pushed(), step
    assert step > 4
    desktop.sync()
    assert desktop.files() == merged
