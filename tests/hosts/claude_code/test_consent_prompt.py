"""On the real CLI, a line that is not ours changes only after the user's yes."""

import json

import pytest

from evals.rig.api import tool, tool_results, turns
from evals.rig.user import converse_with_user
from tests.dead_links import DEAD, KEPT, plant

PRE_APPROVED = ("--allowedTools", "Bash(promote-memory *)")


@pytest.fixture
def repair(home, plugin, world):
    home.install_from_marketplace(plugin)
    home.must(plugin / "bin" / "promote-memory", "status")
    return turns(tool("Bash", command=f"promote-memory repair {plant(world)}"))


def answered(world, script, answer, *options, typed="repair it"):
    return converse_with_user(
        world.home, typed, world.root, *options, script=script, says_yes=lambda prompt: answer
    )


@pytest.mark.parametrize("mode", ["default", "acceptEdits", "auto"])
def test_yes_lands_the_diff_that_was_shown(world, repair, mode):
    _, [prompt] = answered(world, repair, True, *PRE_APPROVED, "--permission-mode", mode)
    assert f"-{DEAD.strip()}" in prompt["decision_reason"] + prompt["input"]["command"]
    assert world.read(world.memory_md) == KEPT


def test_a_commands_allowed_tools_do_not_skip_the_question(home, world, repair):
    command = "---\nallowed-tools: Bash(promote-memory repair *)\n---\nRepair it.\n"
    world.write(home.config / "commands" / "mend.md", command)
    _, [prompt] = answered(world, repair, True, typed="/mend")
    assert f"-{DEAD.strip()}" in prompt["decision_reason"] + prompt["input"]["command"]
    assert world.read(world.memory_md) == KEPT


def test_no_writes_nothing_and_the_model_never_sees_the_proof(world, repair):
    conversation, [prompt] = answered(world, repair, False, *PRE_APPROVED)
    nonce = prompt["input"]["command"].partition("--asked=")[2]
    assert nonce
    assert world.read(world.memory_md) == KEPT + DEAD
    assert nonce not in json.dumps(conversation.requests)


@pytest.mark.parametrize("program", ["promote-memory", "command promote-memory"])
def test_the_proof_of_a_declined_call_cannot_be_used_again(world, repair, program):
    _, [prompt] = answered(world, repair, False, *PRE_APPROVED)
    again = turns(
        tool(
            "Bash",
            command=f"{program} repair {prompt['input']['command'].rpartition(' repair ')[2]}",
        )
    )
    conversation, _ = answered(world, again, True, *PRE_APPROVED)
    assert "no proof that they were asked" in tool_results(conversation.requests[-1])[0]
    assert world.read(world.memory_md) == KEPT + DEAD


def test_print_mode_writes_nothing(home, world, repair):
    conversation = home.converse("repair it", world.root, *PRE_APPROVED, script=repair)
    assert "nobody can be asked" in tool_results(conversation.requests[-1])[0]
    assert world.read(world.memory_md) == KEPT + DEAD


@pytest.mark.parametrize(
    "options", [("--settings", '{"disableAllHooks": true}'), ("--permission-mode", "dontAsk")]
)
def test_without_hooks_or_prompts_nothing_is_written(world, repair, options):
    conversation, prompts = answered(world, repair, True, *PRE_APPROVED, *options)
    assert prompts == []
    assert "no proof that they were asked" in tool_results(conversation.requests[-1])[0]
    assert world.read(world.memory_md) == KEPT + DEAD
