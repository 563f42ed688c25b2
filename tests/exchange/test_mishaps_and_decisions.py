"""A mishap on one machine does not spread, and a decision does."""

import shutil

import pytest

from tests.machines import Machine, settle

PUSH, LINT, NEWER = "Never push to main", "Run the linter before a commit", "Open a pull request"


def moved(machine, name):
    machine.root.rename(machine.root.with_name(name))
    return Machine(machine.home, name)


@pytest.mark.parametrize("name", ["MEMORY.md", "rules.md", "build.md"])
@pytest.mark.parametrize("left", ["", "\r\n"])
def test_a_file_that_was_cut_to_nothing_is_filled_again(laptop, desktop, name, left):
    laptop.learn(PUSH)
    laptop.write(laptop.memory / "build.md", "Use make\n")
    settle(laptop, desktop)
    before = laptop.files()
    desktop.write(desktop.memory / name, left)
    settle(desktop, laptop)
    assert laptop.files() == desktop.files() == before


def test_an_index_that_went_missing_beside_its_lessons_is_filled_again(laptop, desktop):
    laptop.learn(PUSH)
    settle(laptop, desktop)
    desktop.memory_md.unlink()
    laptop.learn(LINT)
    settle(desktop, laptop)
    assert len(laptop.lines()) == 2 and laptop.files() == desktop.files()


def test_an_index_that_retire_emptied_stays_empty(laptop, desktop):
    lesson = laptop.learn(PUSH)
    settle(laptop, desktop)
    desktop.ok("retire", lesson)
    settle(desktop, laptop)
    assert laptop.lines() == desktop.lines() == []


def test_an_emptied_folder_that_got_a_new_lesson_pushes_no_deletion(laptop, desktop):
    laptop.learn(PUSH)
    laptop.write(laptop.memory / "build.md", "Use make\n")
    settle(laptop, desktop)
    shutil.rmtree(desktop.memory)
    desktop.learn(LINT)
    settle(desktop, laptop)
    assert len(laptop.lines()) == 2 and laptop.files()["build.md"] == "Use make\n"
    assert laptop.files() == desktop.files()


@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_beats_a_deletion(laptop, desktop, order):
    for name in ("build.md", "kept.md"):
        laptop.write(laptop.memory / name, "Use make\n")
    settle(laptop, desktop)
    (laptop.memory / "build.md").unlink()
    desktop.append(desktop.memory / "build.md", "with -j4\n")
    settle(*[laptop, desktop][::order])
    assert laptop.files()["build.md"] == desktop.files()["build.md"] == "Use make\nwith -j4\n"


def test_the_only_note_can_be_renamed(laptop, desktop):
    laptop.write(laptop.memory / "old.md", "---\nname: build\n---\nUse make\n")
    laptop.write(laptop.memory_md, "- [Build](old.md)\n")
    settle(laptop, desktop)
    (laptop.memory / "old.md").rename(laptop.memory / "new.md")
    laptop.replace(laptop.memory_md, "old.md", "new.md")
    wanted = laptop.files()
    settle(laptop, desktop)
    assert laptop.files() == desktop.files() == wanted


@pytest.mark.parametrize("syncs", ["never", "while away", "on return too"])
def test_what_changed_while_a_project_was_elsewhere_comes_back_with_it(machines, syncs):
    first = machines.new("laptop", connect=syncs != "never")
    reworded, retired = first.learn(PUSH), first.learn(LINT)
    first.write(first.memory / "build.md", "The port is 80\n")
    if syncs != "never":
        first.sync()
    away = moved(first, "store")
    away.ok("relink", first.root)
    away.ok("edit", reworded, "--rule", NEWER)
    away.ok("retire", retired)
    away.write(away.memory / "build.md", "The port is 8080\n")
    away.write(away.memory / "new.md", "Written while away\n")
    if syncs != "never":
        away.sync()
    wanted, back = away.files(), moved(away, first.root.name)
    if syncs == "on return too":
        back.sync()
        assert back.files() == wanted
    back.ok("relink", away.root)
    assert back.files() == wanted


@pytest.mark.parametrize("order", [1, -1])
def test_a_repository_that_was_rolled_back_gets_the_newer_state(machines, laptop, desktop, order):
    lesson = laptop.learn(PUSH)
    laptop.write(laptop.memory / "build.md", "The port is 80\n")
    laptop.write(laptop.memory / "old.md", "Outdated\n")
    settle(laptop, desktop)
    backup = machines.tip()
    laptop.ok("edit", lesson, "--rule", NEWER)
    laptop.write(laptop.memory / "build.md", "The port is 8080\n")
    (laptop.memory / "old.md").unlink()
    laptop.sync()
    wanted = {**laptop.files(), "late.md": "Written since\n"}
    machines.git("update-ref", "refs/heads/memory", backup)
    assert laptop.sync("--dry-run")["diff"] == ""
    desktop.write(desktop.memory / "late.md", "Written since\n")
    settle(*[laptop, desktop][::order])
    assert laptop.files() == desktop.files() == wanted


def test_a_rollback_takes_no_waiting_lesson_for_deleted(machines, laptop, desktop):
    laptop.learn(PUSH, "--global")
    laptop.sync()
    backup = machines.tip()
    laptop.learn(LINT)
    laptop.sync()
    desktop.sync()
    machines.git("update-ref", "refs/heads/memory", backup)
    assert PUSH in " ".join(desktop.sync()["waiting"])
    assert laptop.sync()["waiting"] == []


@pytest.mark.parametrize("order", [1, -1])
def test_with_no_common_past_the_later_wording_loads(machines, laptop, desktop, order):
    lesson = laptop.learn(PUSH)
    settle(laptop, desktop)
    laptop.ok("edit", lesson, "--rule", NEWER)
    machines.git("update-ref", "-d", "refs/heads/memory")
    settle(*[laptop, desktop][::order])
    for machine in (laptop, desktop):
        (line,) = machine.lines()
        assert line.endswith(NEWER)


@pytest.mark.parametrize("had_arrived", [True, False])
def test_an_undone_lesson_is_held_back_on_every_machine(machines, laptop, desktop, had_arrived):
    laptop.ok("add", "rule", PUSH)
    settle(laptop, desktop)
    laptop.ok("apply")
    if had_arrived:
        settle(laptop, desktop)
    laptop.ok("undo")
    settle(laptop, desktop)
    for machine in (desktop, machines.new("server")):
        machine.ok("apply")
        assert (machine.codes(), machine.lines()) == (["held"], [])
    desktop.ok("apply", desktop.entries()[0]["handle"])
    settle(desktop, laptop)
    assert len(laptop.lines()) == 1


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("change", [("edit", "--rule", NEWER), ("retire",)])
def test_a_hand_edit_and_a_change_of_the_lesson_are_a_conflict(laptop, desktop, order, change):
    lesson = laptop.learn(PUSH)
    settle(laptop, desktop)
    laptop.replace(laptop.memory_md, f"— {PUSH}", f"— {PUSH} on Fridays")
    desktop.ok(change[0], lesson, *change[1:])
    wanted = sorted(laptop.lines() + desktop.lines())
    settle(*[laptop, desktop][::order])
    for machine in (laptop, desktop):
        assert sorted(machine.lines()) == wanted and "sync_conflict" in machine.findings()
