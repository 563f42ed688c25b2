"""On the real CLI, by both install routes: the user is asked only about what Claude does."""

import pytest

from evals.rig.api import text_in, tool, tool_results, turns
from evals.rig.user import converse_with_user

PRE_APPROVED = ("--allowedTools", "Bash(promote-memory *)")


@pytest.fixture(params=["install_from_marketplace", "install_by_script"])
def lesson(request, home, plugin, world):
    getattr(home, request.param)(plugin)
    home.must(plugin / "bin" / "promote-memory", "status")
    world.ok("add", "rule", "Never start containers by hand", "--promote")
    return world.json("status")["lessons"][0]["id"]


def accepted(world):
    return world.read(world.state / "guards") or ""


def claude_runs(world, command, answer):
    script = turns(tool("Bash", command=command))
    return converse_with_user(
        world.home, "go on", world.root, *PRE_APPROVED, script=script, says_yes=lambda _: answer
    )


def test_a_typed_guard_starts_with_no_prompt(home, world, lesson):
    typed = f"/promote-memory guard {lesson} --command=docker"
    _, prompts = converse_with_user(home, typed, world.root, script=turns(), says_yes=bool)
    assert prompts == []
    assert lesson in accepted(world)


def test_claude_cannot_end_a_guard_unasked(world, lesson):
    world.ok("guard", lesson, "--command=docker")
    before = accepted(world), world.read(world.memory_md)
    _, [prompt] = claude_runs(world, f"promote-memory guard {lesson} --off", False)
    assert "turn off the guard" in text_in(prompt).lower()
    run, _ = claude_runs(world, f"cd . && promote-memory retire {lesson}", True)
    assert "needs the user's yes" in tool_results(run.requests[-1])[0]
    assert (accepted(world), world.read(world.memory_md)) == before
    claude_runs(world, f"promote-memory guard {lesson} --off", True)
    assert lesson not in accepted(world)


def test_claude_files_a_task_with_no_prompt(world, lesson):
    _, prompts = claude_runs(world, "promote-memory add task Repaint", False)
    assert prompts == []
    assert any("Repaint" in path.read_text() for path in world.memory.glob("*.md"))
