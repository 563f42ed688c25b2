"""Codex's hooks, given the events and transcripts that Codex writes."""

import json

import pytest

from evals.rig.home import REPOSITORY
from promoter import __version__
from tests.hooks.test_recall import KNOWN, NO_YAML
from tests.world import LAUNCHER

RULE = "Always install packages with pnpm, never with npm"


def event(world, command="", tool="Bash", **more):
    call = {"tool_name": tool, "tool_input": {"command": command}, "tool_use_id": "call_1"}
    return {"session_id": "a", "transcript_path": None, "cwd": str(world.root), **call, **more}


def told(answer):
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def after_command(world, code, **more):
    item = {"type": "CommandExecution", "aggregated_output": NO_YAML}
    payloads = [
        {"cwd": str(world.root)},
        {"type": "item_completed", "item": {**item, "id": "call_1", "exit_code": code}},
        {"type": "item_completed", "item": {**item, "id": "call_12", "exit_code": 1}},
    ]
    lines = "".join(json.dumps({"payload": one}) + "\n" for one in payloads)
    path = world.write(world.home.path / "rollout.jsonl", lines + '{"call_1')
    given = event(world, "make build", transcript_path=str(path), tool_response="", **more)
    return told(world.hook("codex-failure", **given))


def guarded(world, *flags):
    world.ok("add", "rule", RULE, "--promote")
    world.ok("guard", world.json("status")["lessons"][0]["id"], *flags)


def decision(world, command, tool="Bash"):
    world.home.must(LAUNCHER, "log", cwd=world.root)  # Installs the packages.
    stdin = json.dumps(event(world, command, tool))
    done = world.home.run(LAUNCHER, "hook", "codex-guard", cwd=world.root, stdin=stdin)
    return done.stdout and json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"]


def test_the_manifest_has_the_version_of_the_package():
    manifest = json.loads((REPOSITORY / ".codex-plugin" / "plugin.json").read_text())
    assert manifest["version"] == __version__


def test_lessons_and_open_work_are_given_at_the_start(world):
    world.ok("add", "rule", RULE, "--promote")
    world.ok("add", "task", "Move the cart to Postgres")
    text = told(world.hook("codex-start", **event(world)))
    assert RULE in text
    assert "Move the cart to Postgres" in text
    assert (world.state / "agents" / "codex").exists()


def test_whole_items_are_left_out_to_fit_in_bytes(world):
    tasks = ("".join(chr(0x4E00 + 90 * n + i) for i in range(90)) for n in range(45))
    world.ok("add", stdin="".join(f"TASK: {task}\n" for task in tasks))
    text = told(world.hook("codex-start", **event(world)))
    assert 8_000 < len(text.encode()) <= 9_500
    assert text.endswith("finds them.")


def test_the_fix_is_given_only_if_this_call_failed_wherever_it_ran(world):
    world.write(world.errors, KNOWN)
    assert after_command(world, 0) == after_command(world, 130) == ""
    assert "pip install pyyaml" in after_command(world, 1, cwd=str(world.home.path))


def test_a_recurring_failure_is_recorded_by_the_lines_that_are_asked_for(world):
    assert after_command(world, 1) == ""
    request = after_command(world, 1, session_id="b")
    assert "`add` tool" in request
    filled = "ERROR: Build fails\nRoot cause: A package is missing\nSolution: pip install pyyaml\n"
    world.ok("add", stdin=filled + request[request.index("Signature:") :].split("\n")[0])
    assert "pip install pyyaml" in after_command(world, 1, session_id="c")


@pytest.mark.parametrize("flags", [(), ("--ask",)])
def test_a_guard_denies_even_if_it_would_ask(world, flags):
    guarded(world, "--command", "npm install", *flags)
    assert decision(world, "npm install left-pad") == "deny"
    assert decision(world, "pnpm install") == ""


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("*** Add File: src/a.js\n+console.log(1)", "deny"),
        ("*** Update File: src/a.js\n@@\n-x\n+console.log(1)", "deny"),
        ("*** Update File: a.js\n*** Move to: src/a.js\n@@\n+console.log(1)", "deny"),
        ("*** Update File: src/a.js\n@@\n console.log(1)\n+x", ""),
        ("*** Update File: src/a.js\n@@\n-console.log(1)", ""),
    ],
)
def test_each_file_of_a_patch_is_checked_by_itself(world, change, expected):
    guarded(world, "--path", "src/**", "--adds", "console.log")
    patch = f"*** Begin Patch\n*** Add File: b.js\n+console.log(2)\n{change}\n*** End Patch\n"
    assert decision(world, patch, "apply_patch") == expected
