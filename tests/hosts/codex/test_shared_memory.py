"""One memory between the real Codex and the real Claude Code."""

import pytest

from tests.hooks.conversation import guard
from tests.hosts.claude_code.agent import PROMOTE_ALL
from tests.hosts.codex.rig.api import shell


def test_a_lesson_promoted_in_claude_code_reaches_the_model(codex, home, plugin, world):
    rule = "Never edit the generated client by hand"
    home.install_from_marketplace(plugin)
    world.ok("add", "rule", rule)
    assert rule not in codex.converse("work", world.root).seen()

    home.converse("/promote-memory", world.root, script=PROMOTE_ALL)
    assert rule in codex.converse("work", world.root).seen(0)


def test_a_failed_command_gets_its_fix_and_one_that_worked_does_not(codex, world):
    message = "Error: the widget cache is stale"
    world.write(
        world.errors,
        f"## [ERR-20260320-001] The build stops\n- Error: {message}\n"
        "- Cause: an old cache\n- Solution: run `make fresh` first\n",
    )
    world.write("build.sh", f"echo '{message}'\nexit $1\n")
    run = codex.converse("build", world.root, shell("sh build.sh 0"), shell("sh build.sh 3"))
    assert message in run.results[0]
    assert "make fresh" not in run.seen(1)
    assert "run `make fresh` first" in run.seen(2)


@pytest.mark.parametrize("options", [(), ("--ask",)], ids=["deny", "ask"])
def test_a_guard_denies_its_command_and_no_other(codex, world, options):
    rule = "Never create files with touch"
    world.ok("add", "rule", rule, "--promote")
    (lesson,) = world.json("status")["lessons"]
    world.ok("guard", lesson["id"], "--command", "touch", *options)

    run = codex.converse("work", world.root, shell("true && touch denied"), shell("mkdir allowed"))
    assert rule in run.results[0]
    assert not (world.root / "denied").exists()
    assert (world.root / "allowed").exists()


def test_a_guard_denies_until_its_step_has_run_without_failing(codex, world):
    guard(world, "--command", "mkdir", "--needs", "sh check.sh")
    world.write("check.sh", "exit $1\n")
    commands = ("mkdir a", "sh check.sh 1", "mkdir b", "sh check.sh 0", "mkdir c", "mkdir d")
    run = codex.converse("work", world.root, *map(shell, commands))
    assert "First run `sh check.sh`" in run.results[0]
    assert [name for name in "abcd" if (world.root / name).exists()] == ["c"]
