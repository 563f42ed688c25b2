"""However Claude spells a call, the gate knows that it is Claude's."""

import os
import shlex

import pytest

from tests.callers import INSIDE, as_claude
from tests.world import LAUNCHER

RULE = "RULE-20260320-001"


def as_the_host_runs_it(world, command):
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "prompt_id": "turn1"}
    answer = world.hook("consent", cwd=str(world.root), permission_mode="default", **call)
    return answer["hookSpecificOutput"]["updatedInput"]["command"] if answer else command


@pytest.mark.parametrize(
    "command",
    [
        "PM=PATH; $PM retire ID",
        "sh PATH guard ID --off",
        "$(echo PATH) undo",
        "echo retire ID | xargs PATH",
        "find . -maxdepth 0 -exec PATH retire ID \\;",
    ],
)
def test_a_guard_does_not_end_unasked(world, command):
    world.ok("add", "rule", "Never use docker", "--promote")
    world.ok("guard", RULE, "--command", "docker")
    command = command.replace("ID", RULE).replace("PATH", shlex.quote(str(LAUNCHER)))
    script = as_the_host_runs_it(world, command)
    done = world.home.run("bash", "-c", script, cwd=world.root, **INSIDE)
    assert "needs the user's yes to turn off the guard" in done.stderr


@pytest.mark.parametrize(
    "command", ["uv run promote-memory undo", "cd promote-memory && python3 -m promoter undo"]
)
def test_a_call_through_a_runner_carries_claudes_turn(world, command):
    assert as_the_host_runs_it(world, command) == f"export PROMOTER_CLAUDES_TURN=turn1\n{command}"


@pytest.mark.parametrize(
    "command", ["git commit -m 'promote-memory undo'", "uv run promote-memory status"]
)
def test_other_commands_stay_as_they_are(world, command):
    assert as_the_host_runs_it(world, command) == command


@pytest.mark.parametrize("words", [["edit", RULE, "--restore"], ["undo"]])
def test_a_retired_lesson_returns_to_claude_md_only_with_a_yes(world, words):
    os.chdir(world.root)
    world.ok("add", "rule", "Never use docker", "--promote")
    world.ok("apply", "--global", RULE)
    world.ok("retire", RULE)
    assert "CLAUDE.md" in as_claude(world, words, says_yes=False).question
    assert world.lines(world.claude_md) == []
    as_claude(world, words)
    assert world.lines(world.claude_md) == ["- Never use docker"]
