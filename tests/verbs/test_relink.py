"""Memory follows a project to its new folder, when the user says so."""

import json
import shlex
import shutil

import pytest

from tests.entries import error
from tests.world import World

LESSON = "ERR-20260301-001"
FAILURE = "fatal: no remote called origin"


def moved(world, name="shop", has_git=True):
    world.root.rename(world.root.parent / name)
    new = World(world.home, name)
    if not has_git:
        (new.root / ".git").rmdir()
    return new


@pytest.fixture
def old(world):
    world.commit()
    world.write(world.errors, error())
    world.write(world.memory / "deploys.md", "Deploys go out on Tuesdays.\n")
    world.ok("apply")
    return world


def test_the_reported_command_brings_everything_and_leaves_the_old_files(old):
    project_id, before, new = old.json("status")["project_id"], old.snapshot(), moved(old)
    fix = shlex.split(new.findings()["moved"]["fix"])
    assert fix == ["promote-memory", "relink", str(old.root)]
    assert shlex.join(fix) in new.hook("start", source="startup")["systemMessage"]
    assert "Tuesdays" in new.ok(*fix[1:], "--dry-run")
    assert new.snapshot() == before
    new.ok(*fix[1:])
    assert new.lines() == old.lines() != []
    assert new.read(new.memory / "deploys.md") == "Deploys go out on Tuesdays.\n"
    assert before.items() <= new.snapshot().items()
    status = new.json("status", "--all")
    assert (status["project_id"], status["findings"]) == (project_id, [])
    assert [row["project"] for row in status["projects"]] == [str(new.root)]


def test_undo_parts_the_projects_again_after_another_has_registered(old):
    new = moved(old)
    new.ok("add", "rule", "Never push to main", "--promote")
    own_id, before = new.json("status")["project_id"], new.read(new.memory_md)
    new.ok("relink", old.root)
    assert len(new.lines()) == 2
    World(old.home, "other").ok("add", "task", "Ship it")
    new.ok("undo")
    assert (new.json("status")["project_id"], new.read(new.memory_md)) == (own_id, before)
    assert "moved" in new.findings()


def test_a_second_relink_does_not_bring_back_what_was_retired(old):
    new = moved(old)
    new.ok("relink", old.root)
    new.ok("retire", LESSON)
    assert "already" in new.ok("relink", old.root)
    assert new.lines() == []


def test_runs_from_two_moves_ago_are_shown_and_undone_here(old):
    old.ok("add", "task", "Ship it")
    between = moved(old, "between")
    between.ok("relink", old.root)
    new = moved(between)
    new.ok("relink", between.root)
    actions = [event["action"] for event in new.json("log")["events"]]
    assert actions == ["promoted", "recorded", "relinked", "relinked"]
    new.ok("undo", LESSON)
    assert (len(new.lines()), len(old.lines())) == (0, 1)


def test_holds_counts_and_mutes_follow(old):
    old.ok("undo")
    held = old.codes()
    old.fail("first", FAILURE)
    old.fail("first", "fatal: the lock file is stale")
    muted = old.json("mute", "lock file is stale")["muted"]
    new = moved(old)
    new.fail("second", FAILURE)
    new.ok("relink", old.root)
    assert new.codes() == held
    assert "3 conversations" in new.fail("third", FAILURE)
    assert new.json("mute")["muted"] == muted != []


def test_a_folder_without_git_is_recognised(world):
    (world.root / ".git").rmdir()
    world.ok("add", "rule", "Never push to main", "--promote")
    new = moved(world, has_git=False)
    assert "moved" in new.findings()
    new.ok("relink", world.root)
    assert new.lines() == world.lines() != []


def test_a_move_from_before_the_install_is_known_by_the_files_in_its_transcripts(world):
    calls = [
        {"type": "tool_use", "input": {"file_path": str(world.write(name, "pass\n"))}}
        for name in ("src/cart.py", "src/tax.py")
    ]
    record = {"type": "assistant", "cwd": str(world.root), "message": {"content": calls}}
    world.write(world.memory.parent / "talk.jsonl", json.dumps(record) + "\n")
    world.write(world.memory_md, "- Deploys go out on Tuesdays\n")
    new = moved(world)
    assert World(world.home, "unrelated").findings() == {}
    assert "the same files" in new.findings()["moved"]["message"]
    new.ok("relink", world.root)
    assert (new.lines(), new.findings()) == (["- Deploys go out on Tuesdays"], {})


def test_a_fork_is_neither_reported_nor_joined(old):
    shutil.copytree(old.root, old.root.parent / "fork")
    fork = World(old.home, "fork")
    fork.ok("add", "task", "Ship it")
    assert fork.findings() == {}
    assert fork.json("status")["project_id"] != old.json("status")["project_id"]


def test_a_new_project_at_the_old_path_gets_its_own_id(old):
    new = moved(old)
    new.ok("relink", old.root)
    assert World(old.home, old.root.name).json("status")["project_id"] is None


def test_the_id_outlives_changes_to_the_remote(old):
    project_id = old.json("status")["project_id"]
    for change in (
        ("add", "origin", "https://example.com/a/b"),
        ("rename", "origin", "upstream"),
        ("set-url", "upstream", "git@example.com:a/c.git"),
    ):
        old.git("remote", *change)
        old.ok("add", "task", f"Check the {change[0]}")
    assert moved(old).json("status")["project_id"] == project_id


def test_a_wrong_path_is_refused(world):
    assert "No memory is kept" in world.refused("relink", world.root.parent / "nowhere")
    assert "is this project" in world.refused("relink", world.root)


def test_two_projects_with_one_memory_directory_are_reported(home):
    first, second = World(home, "项目"), World(home, "工程")
    first.ok("add", "rule", "Never push to main", "--promote")
    assert str(first.root) in second.findings()["shared_memory"]["message"]
    assert first.findings() == {}


def test_a_secret_in_a_note_is_brought_but_stays_out_of_the_history(home, world):
    secret = "ghp_" + "a1B2" * 9
    old = World(home, "earlier")
    old.write(old.memory / "deploy.md", f"The token is {secret}\n")
    world.ok("relink", old.root)
    assert secret in world.read(world.memory / "deploy.md")
    assert secret not in world.read(world.state / "history.db")
    world.ok("undo")
    assert not (world.memory / "deploy.md").exists()
