import json
import os
import sys

import pytest

from benchmarks.signatures import CORPORA, score
from evals.rig.home import REPOSITORY
from evals.rig.transcripts import bash_call
from promoter.hosts.claude_code.project import directory_key
from promoter.hosts.process import this_process
from promoter.store import failures
from tests.entries import distinct_errors, error, improving
from tests.world import LAUNCHER, World

NO_YAML = """\
Traceback (most recent call last):
  File "/a/b.py", line 3
ModuleNotFoundError: No module named 'yaml'\
"""
KNOWN = error(fix="pip install pyyaml", error="No module named 'yaml'")


@pytest.mark.parametrize("corpus", CORPORA)
def test_signatures_tell_real_failures_apart(corpus):
    result = score(corpus)
    assert result.cases >= 100
    assert result.precision >= 0.98
    assert result.recall >= 0.90


def test_a_record_is_asked_for_from_the_second_conversation_and_only_once(world):
    assert world.fail("a", NO_YAML) == world.fail("a", NO_YAML) == ""
    request = world.fail("b", NO_YAML)
    assert all(
        part in request for part in (str(world.errors), "ERR-20260320-001", "Source: claude")
    )
    assert world.fail("b", NO_YAML) == ""


@pytest.mark.parametrize(
    ("output", "more"),
    [
        (NO_YAML, {"is_interrupt": True}),
        ("E       assert 1 == 2\nFAILED t.py::test_a - assert 1 == 2\n1 failed in 0.1s", {}),
        ("--- FAIL: TestSum (0.00s)\nFAIL", {}),
        ("TypeError: x is undefined\n Test Files  1 failed (1)", {}),
        ("DB_HOST=db\nSTRIPE=ordinary-output", {}),
        ("", {}),
    ],
)
def test_interrupts_and_red_tests_are_no_lessons(world, output, more):
    assert [world.fail(conversation, output, **more) for conversation in "abc"] == ["", "", ""]
    assert not (world.state / "failures.db").exists()


@pytest.mark.parametrize(
    "entry",
    [
        KNOWN,
        error(title="ModuleNotFoundError: No module named yaml", fix="pip install pyyaml"),
        improving(fix="pip install pyyaml", tail=f"### Error\n```\n{NO_YAML}\n```\n"),
    ],
)
def test_a_known_fix_is_handed_back_once_a_conversation(world, entry):
    assert world.fail("a", NO_YAML) == ""
    world.write(world.errors, entry)
    assert "pip install pyyaml" in world.fail("a", NO_YAML)
    assert world.fail("a", NO_YAML) == ""
    assert world.fail("a", NO_YAML.replace("yaml", "yaml_extras")) == ""
    world.replace(world.errors, "pip install", "uv add")
    assert "uv add pyyaml" in world.fail("b", NO_YAML)


def test_only_a_global_lesson_helps_another_project(world, home):
    world.write(world.errors, KNOWN)
    world.ok("apply")
    other = World(home, "other")
    assert other.fail("a", NO_YAML) == ""
    world.ok("apply", "--global", "ERR-20260301-001")
    assert "pip install pyyaml" in other.fail("a", NO_YAML)
    world.ok("retire", "ERR-20260301-001")
    assert "pyyaml" not in world.fail("b", NO_YAML)


def test_counts_make_an_error_a_repeat_and_quiet_is_no_proof(world):
    world.write(world.errors, error(status="pending", error="No module named 'yaml'"))
    world.fail("a", NO_YAML)
    assert world.codes() == ["unconfirmed"]
    world.fail("b", NO_YAML)
    world.on("2026-03-21").ok("apply")
    assert "2 conversations before promotion; quiet since (not proof)" in world.ok("status")


def test_the_state_is_bounded_and_holds_no_raw_output(world, monkeypatch):
    monkeypatch.setattr(failures, "MAX_SIGHTINGS", 3)
    for conversation in "abcde":
        world.fail(conversation, f"private chatter\n{NO_YAML}")
    assert len(failures.Failures(this_process()).sightings(None)) == 3
    assert b"private chatter" not in (world.state / "failures.db").read_bytes()


def test_start_up_reminds_rarely(world):
    world.write(world.errors, distinct_errors(4))
    assert world.hook("start", source="startup") == {}
    world.append(world.errors, distinct_errors(1, 5))
    world.settings("memory_lessons: 4")
    assert world.hook("start", source="startup") == {}
    world.settings("")
    assert world.hook("start", source="compact") == {}
    assert "5 entries are ready" in world.hook("start", source="startup")["systemMessage"]
    assert world.hook("start", source="startup") == {}
    world.append(world.errors, distinct_errors(1, 6))
    assert world.hook("start", source="startup") == {}
    world.on("2026-03-21")
    assert "6 entries are ready" in world.hook("start", source="startup")["systemMessage"]


def test_start_up_tells_of_a_repeat_and_of_a_shadowing_command(world):
    world.write(world.errors, error() + error(2))
    assert "has repeated" in world.hook("start", source="startup")["systemMessage"]
    world.write(world.home.config / "commands" / "promote-memory.md", "older")
    assert "shadows" in world.hook("start", source="startup")["systemMessage"]
    assert "shadowed" in world.findings()


def test_stop_nudges_once_and_only_for_an_unrecorded_recurring_failure(world):
    for conversation in "abc":
        world.fail(conversation, NO_YAML)
    assert world.hook("stop", session_id="elsewhere") == {}
    assert list(world.hook("stop", session_id="b")) == ["systemMessage"]
    assert world.hook("stop", session_id="b") == {}
    world.write(world.errors, KNOWN)
    assert world.hook("stop", session_id="c") == {}


def test_each_hook_has_an_off_switch(world):
    for conversation in "ab":
        world.fail(conversation, NO_YAML)
    world.write(world.errors, distinct_errors(5))
    world.ok("add", "task", "Ship it")
    world.settings("hooks: {failure: false, reminders: false, prime: false, stop: false}")
    assert world.fail("c", NO_YAML) == ""
    assert world.hook("start", source="startup") == world.hook("stop", session_id="b") == {}


def test_a_hooks_fault_breaks_nothing_and_shows_in_status(world):
    assert world.run("hook", "failure", stdin="not json") == (0, "", "")
    assert "JSONDecodeError" in world.findings()["hook_fault"]["message"]
    world.fail("a", NO_YAML)
    assert world.findings() == {}


def test_the_fault_of_a_hook_that_does_not_exist_clears_with_any_good_one(world):
    world.hook("nosuch")
    assert "no hook 'nosuch'" in world.findings()["hook_fault"]["message"]
    world.hook("stop")
    assert world.findings() == {}


def test_a_hook_installs_nothing_and_still_counts(world, home):
    event = {
        "tool_name": "Bash",
        "tool_input": {"command": "x"},
        "error": f"Exit code 1\n{NO_YAML}",
    }
    done = home.run(
        LAUNCHER,
        "hook",
        "failure",
        cwd=world.root,
        stdin=json.dumps(event),
        XDG_CACHE_HOME=str(home.path / "new"),
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert list(home.path.glob("new/*/packages*")) == []
    assert len(failures.Failures(this_process()).sightings(None)) == 1
    assert "before the Python packages were installed" in world.ok("status")
    assert world.findings() == {}


def test_a_shadowing_command_is_reported_even_before_set_up(world, home):
    world.write(home.config / "commands" / "promote-memory.md", "older")
    cache = str(home.path / "new")
    done = home.run(LAUNCHER, "hook", "start", stdin='{"source": "startup"}', XDG_CACHE_HOME=cache)
    assert "shadows ours" in json.loads(done.stdout)["systemMessage"]


def test_a_warm_hook_needs_only_the_standard_library(world, home):
    world.write(world.errors, KNOWN)
    world.fail("a", NO_YAML)
    event = {
        "tool_name": "Bash",
        "tool_input": {"command": "x"},
        "error": f"Exit code 1\n{NO_YAML}",
    }
    without_packages = (sys.executable, "-S", "-m", "promoter", "hook", "failure")
    done = home.run(
        *without_packages, cwd=world.root, stdin=json.dumps(event), PYTHONPATH=str(REPOSITORY)
    )
    assert "pip install pyyaml" in done.stdout


def write_transcript(world, directory, name, call):
    records = ["not json", json.dumps({"type": "summary", "cwd": str(directory)})]
    for step, (command, output) in enumerate(
        [("python a.py", NO_YAML), ("ls", ""), ("pip install pyyaml", "")]
    ):
        call_and_result = bash_call(
            f"{call}{step}", command, f"Exit code 1\n{output}", bool(output)
        )
        records += call_and_result.splitlines()
    world.write(
        world.home.config / "projects" / directory_key(str(directory)) / name, "\n".join(records)
    )


def test_scan_covers_the_project_and_counts_each_conversation_once(world):
    world.commit()
    world.git("worktree", "add", "-q", "../elsewhere")
    write_transcript(world, world.root, "a.jsonl", "a")
    write_transcript(world, world.root, "a/subagents/agent-1.jsonl", "sub")
    write_transcript(world, world.root / "src", "b.jsonl", "b")
    write_transcript(world, world.root.parent / "elsewhere", "c.jsonl", "c")
    write_transcript(world, world.root / "src", "resumed.jsonl", "b")
    write_transcript(world, f"{world.root}-fork", "d.jsonl", "d")
    os.mkfifo(world.memory.parent / "pipe.jsonl")

    for _ in range(2):
        (found,) = world.json("scan")["recurring"]
        assert (found["conversations"], found["worked_next"]) == (3, "pip install pyyaml")
    assert "in 3 conversations" in world.fail("c", NO_YAML)


def test_a_failure_of_the_powershell_tool_gets_its_fix_too(world):
    world.write(world.errors, KNOWN)
    assert "pip install pyyaml" in world.fail("a", NO_YAML, tool_name="PowerShell")
