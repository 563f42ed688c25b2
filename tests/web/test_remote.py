"""The command line, with PROMOTER_URL."""

import socket

import pytest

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
