"""On the real pi CLI, with this repository installed as a package."""

import json
import os

import pytest

from evals.rig import api
from evals.rig.home import REPOSITORY
from tests.hooks.conversation import guard
from tests.world import LAUNCHER

PROGRAMS = REPOSITORY / ".tools" / "pi" / "node_modules" / ".bin"
FAILURE = "fatal: the widget registry is locked"
# Read on import, since a test has none of the caller's environment.
SKIP_NOTHING = os.environ.get("PROMOTER_SKIP_NOTHING")


@pytest.fixture
def converse(home, world):
    if not (PROGRAMS / "pi").exists() and not SKIP_NOTHING:
        pytest.skip("pi is not installed; scripts/setup-pi does that")
    path = f"{PROGRAMS}{os.pathsep}{home.environment['PATH']}"
    home.environment.update(PATH=path, PI_OFFLINE="1", PI_TELEMETRY="0")
    home.must(LAUNCHER, "status", cwd=world.root)
    home.must(PROGRAMS / "pi", "install", REPOSITORY, cwd=world.root)

    def converse(*steps):
        with api.serving(api.turns(*steps)) as (url, requests):
            provider = {"baseUrl": url, "api": "anthropic-messages", "apiKey": "dummy"}
            models = {"providers": {"scripted": {**provider, "models": [{"id": "model"}]}}}
            world.write(home.path / ".pi" / "agent" / "models.json", json.dumps(models))
            home.must(PROGRAMS / "pi", "--model", "scripted/model", "-p", "go", cwd=world.root)
        return requests[-1]

    return converse


def test_a_lesson_reaches_its_model_and_a_guard_denies_a_call(world, converse):
    world.ok("add", "rule", "Leave the flag files alone", "--promote")
    world.ok("guard", "RULE-20260320-001", "--command", "touch")
    world.ok("add", "rule", "Write no lock files by hand", "--promote")
    world.ok("guard", "RULE-20260320-002", "--path", "*.lock", "--ask")
    request = converse(
        api.tool("bash", command="touch flag"),
        api.tool("write", path="a.lock", content="x"),
        api.tool("bash", command="mkdir allowed"),
    )
    assert "Leave the flag files alone" in api.text_in(request["system"])
    assert "Leave the flag files alone" in api.tool_results(request)[0]
    made = [(world.root / name).exists() for name in ("flag", "a.lock", "allowed")]
    assert made == [False, False, True]
    assert "pi" in world.json("status")["agents"]


def test_memory_is_a_section_of_the_prompt_and_does_not_replace_it(world, converse):
    """pi records the sections of its prompt, but not a prompt that an extension forces on it."""
    world.ok("add", "rule", "Leave the flag files alone", "--promote")
    system = api.text_in(converse()["system"])
    section = system.partition("<project_memory>")[2].partition("</project_memory>")[0]
    assert "Leave the flag files alone" in section
    (session,) = (world.home.path / ".pi" / "agent" / "sessions").rglob("*.jsonl")
    assert "Leave the flag files alone" in session.read_text()


def test_a_guard_knows_each_way_in_which_pi_spells_a_path(world, converse):
    world.ok("add", "rule", "Leave generated files alone", "--promote")
    world.ok("guard", "RULE-20260320-001", "--path", "gen/**", "--ask")
    paths = ("@gen/a", (world.root / "gen" / "b").as_uri())
    request = converse(*(api.tool("write", path=path, content="x") for path in paths))
    assert ["was not run" in result for result in api.tool_results(request)] == [True, True]
    assert not (world.root / "gen").exists()


def test_a_failed_command_gets_its_fix(world, converse):
    fields = ("--error", FAILURE, "--cause", "a stale lock", "--solution", "run widget unlock")
    world.ok("add", "error", "The registry is locked", *fields)
    request = converse(api.tool("bash", command=f"echo '{FAILURE}'; exit 3"))
    assert "run widget unlock" in api.tool_results(request)[0]


def test_what_it_remembers_says_who_wrote_it(world, converse):
    converse(api.tool("remember", text="HANDOFF: Move the cron jobs"))
    primed = world.ok("prime")
    assert "Move the cron jobs" in primed and "Filed from: pi" in primed


def test_a_guard_denies_until_its_step_has_run_without_failing(world, converse):
    guard(world, "--command", "mkdir", "--needs", "sh check.sh")
    world.write("check.sh", "exit $1\n")
    commands = ("mkdir a", "sh check.sh 1", "mkdir b", "sh check.sh 0", "mkdir c", "mkdir d")
    request = converse(*(api.tool("bash", command=command) for command in commands))
    assert "First run `sh check.sh`" in api.tool_results(request)[0]
    assert [name for name in "abcd" if (world.root / name).exists()] == ["c"]
