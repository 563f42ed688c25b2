"""Codex and pi have no transcript that we read, so the hooks' own notes are the record."""

import json

import pytest

from tests.hooks.conversation import COMMIT, TESTS, TESTS_FIRST, guard
from tests.world import LAUNCHER


def event(world, command, tool="bash"):
    given = {"tool_name": tool, "tool_input": {"command": command}}
    return {"session_id": "one", "cwd": str(world.root), **given}


def test_pis_powershell_is_checked(world):
    guard(world, "--command", "git commit")
    world.home.must(LAUNCHER, "log", cwd=world.root)  # Installs the packages.
    stdin = json.dumps(event(world, COMMIT, "powershell"))
    assert "was not run" in world.home.must(LAUNCHER, "hook", "pi-guard", stdin=stdin)


def test_a_failure_takes_back_only_the_run_that_failed(world):
    guard(world, *TESTS_FIRST)
    for command in (TESTS, COMMIT, TESTS):
        assert world.hook("pi-guard", **event(world, command)) == {}
    world.hook("pi-failure", **event(world, TESTS), exit_code=1)
    assert "First run `pytest`" in world.hook("pi-guard", **event(world, COMMIT))["reason"]


def test_at_the_third_denial_pi_asks_and_codex_is_told_to_stop(world):
    guard(world, *TESTS_FIRST)
    for_pi = [world.hook("pi-guard", **event(world, COMMIT)) for _ in range(3)]
    assert [bool(one["question"]) for one in for_pi] == [False, False, True]

    call = {**event(world, COMMIT, "Bash"), "session_id": "two"}
    for_codex = [world.hook("codex-guard", **call)["hookSpecificOutput"] for _ in range(3)]
    assert {one["permissionDecision"] for one in for_codex} == {"deny"}
    assert "Codex cannot ask" in for_codex[2]["permissionDecisionReason"]


@pytest.mark.parametrize(
    ("hook", "tool", "compacted"),
    [("pi-guard", "bash", "pi-compacted"), ("codex-guard", "Bash", "codex-start")],
)
def test_a_reminder_comes_again_after_a_compaction(world, hook, tool, compacted):
    guard(world, "--command", "git commit", "--remind")
    for _ in range(2):
        held = [bool(world.hook(hook, **event(world, COMMIT, tool))) for _ in range(2)]
        assert held == [True, False]
        world.hook(compacted, session_id="one", source="compact")


def test_a_tool_that_the_agent_lacks_is_not_asked_of_it(world):
    guard(world, "--command", "git commit", "--needs-tool", "Agent")
    assert world.hook("pi-guard", **event(world, COMMIT)) == {}
