"""The command line, with PROMOTER_URL."""

import socket

import pytest

from tests.machines import Machines
from tests.world import World


@pytest.fixture
def away(server, home, monkeypatch):
    monkeypatch.setenv("PROMOTER_TOKEN", server.token("write"))
    monkeypatch.setenv("PROMOTER_URL", server.url)
    return World(home, "container")


def test_verbs_and_the_start_go_to_the_server_and_print_the_same(away, world, monkeypatch):
    away.ok("add", stdin="TASK: Move the cron jobs\nTASK: Tidy up")
    away.ok("add", "rule", "Use pnpm, not npm", "--promote")
    away.ok("retire", "TASK-20260320-002")
    assert "Use pnpm" in away.hook("start")["hookSpecificOutput"]["additionalContext"]
    commands = [("search", "cron"), ("prime",), ("log",)]
    remote = [away.ok(*command) for command in commands]
    monkeypatch.delenv("PROMOTER_URL")
    assert remote == [world.ok(*command) for command in commands]
    assert ("cron" in remote[1], away.memory.exists()) == (True, False)


def test_a_bad_token_gives_the_entry_back(away, monkeypatch):
    monkeypatch.setenv("PROMOTER_TOKEN", "wrong")
    said = away.refused("add", stdin="TASK: Move the cron jobs")
    assert "unknown or revoked" in said and "Move the cron jobs" in said


def test_a_server_that_never_answers_does_not_hold_up_the_start(world, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("PROMOTER_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("PROMOTER_TOKEN", "any")
        assert "no answer in 2 seconds" in world.hook("start")["systemMessage"]


def test_the_entry_that_is_given_back_can_be_sent_again(away, world, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PROMOTER_TOKEN", "wrong")
        said = away.refused("add", stdin="TASK: Move the cron jobs\nDECISION: Keep SQLite")
    away.ok("add", stdin=said.partition("keep it:\n")[2])
    assert "Keep SQLite" in world.read(world.memory / "decisions.md")


def test_a_handoff_belongs_to_the_callers_branch(away, world, monkeypatch):
    for project in (world, away):
        project.commit()
    away.git("checkout", "-q", "-b", "feature")
    away.ok("add", "handoff", "Finish the feature")
    assert "Finish the feature" in away.ok("prime")
    monkeypatch.delenv("PROMOTER_URL")
    assert world.ok("prime") == "" and "Branch: feature" in world.ok("prime", "--all")


def test_an_entry_from_an_unknown_folder_lands_in_no_other_project(away, world, home, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delenv("PROMOTER_URL")
        World(home, "blog").ok("add", "task", "Write a post")
    assert "PROMOTER_PROJECT" in away.refused("add", "task", "Move the cron jobs")
    monkeypatch.setenv("PROMOTER_PROJECT", world.json("status")["project_id"])
    assert str(world.memory) in away.ok("add", "task", "Move the cron jobs")


def test_a_server_that_only_syncs_knows_a_project_by_its_repository(start_server, home, tmp_path):
    machines = Machines(tmp_path, home)
    laptop = machines.new("laptop")
    for project in (laptop, machines.clone(laptop.home, "blog", "blog")):
        project.ok("add", "task", f"Work on {project.root.name}")
    laptop.sync()
    server = start_server(machines.new("server", "tools"))
    container = machines.new("container", connect=False)
    container.home.environment.update(PROMOTER_URL=server.url, PROMOTER_TOKEN=server.token("read"))
    assert "Work on shop" in container.ok("prime")
