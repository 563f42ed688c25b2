"""Sync across moves, links, a change of repository, and the undo of a first sync."""

import json
import subprocess

import pytest

from promoter.exchange.mirror import Mirror
from tests.machines import Machine, settle

PUSH, LINT = "Never push to main", "Run the linter before a commit"


def moved(machine):
    machine.root.rename(machine.root.with_name("store"))
    return Machine(machine.home, "store")


def without_remote(machine, name):
    return Machine(machine.home, name)


def advice(machine):
    return {one["code"]: one["message"] for one in machine.json("status")["advice"]}


@pytest.mark.parametrize("verbs", [("relink", "sync"), ("sync", "relink", "sync")])
def test_what_another_machine_mended_stays_mended_across_a_move(laptop, desktop, verbs):
    lesson = laptop.learn(PUSH)
    laptop.write(laptop.memory / "build.md", "keep\nwrong fact\n")
    laptop.write(laptop.memory / "old.md", "old\n")
    settle(laptop, desktop)
    desktop.write(desktop.memory / "build.md", "keep\nright fact\n")
    (desktop.memory / "old.md").unlink()
    desktop.ok("retire", lesson)
    desktop.sync()
    wanted = desktop.files()
    laptop.write(laptop.memory / "late.md", "written before the move\n")
    store = moved(laptop)
    for verb in verbs:
        store.ok(verb, *[laptop.root] * (verb == "relink"))
    desktop.sync()
    assert store.files() == desktop.files() == {**wanted, "late.md": "written before the move\n"}


def test_undoing_a_relink_deletes_nothing_on_another_machine(laptop, desktop):
    laptop.learn(PUSH)
    settle(laptop, desktop)
    wanted, store = desktop.files(), moved(laptop)
    store.write(store.memory / "own.md", "own\n")
    for command in (["relink", laptop.root], ["sync"], ["undo"]):
        store.ok(*command)
    settle(store, desktop)
    assert desktop.files() == {**wanted, "own.md": "own\n"}


def test_undoing_a_first_sync_deletes_nothing_on_another_machine(machines, laptop):
    laptop.learn(PUSH)
    laptop.sync()
    wanted, desktop = laptop.files(), machines.new("desktop", connect=False)
    desktop.write(desktop.memory / "own.md", "own\n")
    desktop.sync("--remote", machines.remote)
    assert "--leave-out" in desktop.ok("undo")
    assert list(desktop.files()) == ["own.md"]
    settle(desktop, laptop)
    assert laptop.files() == desktop.files() == {**wanted, "own.md": "own\n"}
    (desktop.memory / "own.md").unlink()
    assert "1 file that you removed" in desktop.ok("sync")
    assert f"Removed in {laptop.memory}: own.md" in laptop.ok("sync")


def test_a_lesson_that_differs_meets_itself_in_another_repository(machines, laptop, desktop):
    lesson = laptop.learn(PUSH)
    settle(laptop, desktop)
    laptop.ok("edit", lesson, "--rule", "Never push to trunk")
    machines.git("init", "-q", "--bare", second := machines.folder / "second.git")
    for machine in (laptop, desktop, laptop):
        machine.sync("--remote", second)
    assert laptop.files() == desktop.files()
    assert "trunk" in desktop.lines()[0] and "sync_conflict" in desktop.findings()


def test_two_of_claudes_notes_with_one_name_become_one_sound_note(laptop, desktop):
    note = "---\nname: role\ndescription: {}\n---\n{}\n"
    laptop.write(laptop.memory / "user.md", note.format("Backend", "Works on the API."))
    desktop.write(desktop.memory / "user.md", note.format("Languages", "Likes Go."))
    settle(laptop, desktop)
    assert laptop.files()["user.md"] == (
        "---\nname: role\ndescription: Backend\n---\n\nWorks on the API.\n\nLikes Go.\n\n"
        "> Another version said: description: Languages\n"
    )


def test_a_folder_with_no_remote_is_linked_and_leaves_no_ghost(machines, laptop):
    notes, desktop = without_remote(laptop, "notes"), machines.new("desktop")
    jottings = without_remote(desktop, "jottings")
    notes.learn(PUSH)
    jottings.learn(LINT)
    settle(notes, jottings)
    assert "There is no project" in jottings.refused("sync", "--link", "nowhere")
    jottings.sync("--link", notes.json("status")["project_id"])
    said = notes.ok("sync") + jottings.ok("sync")
    assert len(notes.lines()) == 2 and notes.files() == jottings.files()
    assert "Not on this machine" not in said


def test_a_project_known_by_its_repository_is_not_linked_to_another(machines, laptop, desktop):
    blog = machines.clone(laptop.home, "blog", "blog")
    laptop.learn(PUSH)
    blog.learn(LINT)
    settle(laptop, desktop)
    tip = machines.tip()
    assert "first commit" in desktop.refused("sync", "--link", blog.json("status")["project_id"])
    desktop.sync()
    assert machines.tip() == tip


def test_a_directory_that_a_left_out_project_shares_is_not_sent(machines, laptop):
    private, other = without_remote(laptop, "app_v2"), without_remote(laptop, "app.v2")
    private.learn(PUSH)
    private.sync("--leave-out")
    other.learn(LINT)
    assert "left out" in other.ok("sync")
    assert "this project is left out" in private.ok("status")
    assert PUSH not in machines.everything_ever_pushed()


def test_a_push_that_loses_a_race_merges_again(machines, laptop, desktop, monkeypatch):
    laptop.learn(PUSH)
    desktop.learn(LINT)
    real = Mirror.push

    def push(mirror, commit):
        monkeypatch.setattr(Mirror, "push", real)
        desktop.sync()
        real(mirror, commit)

    monkeypatch.setattr(Mirror, "push", push)
    laptop.sync()
    assert len(laptop.lines()) == 2


def test_status_shows_any_failure_of_the_remembered_repository(laptop, monkeypatch):
    laptop.refused("sync", "--remote", laptop.home.path / "mistyped.git")
    assert advice(laptop) == {}
    with monkeypatch.context() as patch:
        patch.setattr(Mirror, "fetch", lambda mirror: open("/"))  # noqa: SIM115
        laptop.refused("sync", "--background")
    assert "sync_failed" in advice(laptop)
    laptop.sync()
    assert advice(laptop) == {}


def test_a_new_conversation_syncs_only_when_the_setting_says_so(laptop, desktop, monkeypatch):
    laptop.learn(PUSH)
    laptop.sync()
    started, real = [], subprocess.Popen

    def popen(command, **options):
        started.append(real(command, **options))
        return started[-1]

    event = json.dumps({"source": "startup", "cwd": str(desktop.root)})
    for settings, lines in (("", 0), ("sync_at_start: true", 1)):
        desktop.settings(settings)
        with monkeypatch.context() as patch:
            patch.setattr(subprocess, "Popen", popen)
            desktop.ok("hook", "start", stdin=event)
        for process in started:
            process.wait(100)
        assert len(desktop.lines()) == lines
