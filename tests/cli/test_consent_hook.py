"""The hook asks a plan's question, and the writer takes only that proof."""

import json
import os
import shlex

import pytest

from tests.dead_links import DEAD, KEPT, plant
from tests.entries import error
from tests.world import LAUNCHER


@pytest.fixture
def name(world, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    return plant(world)


def event(world, command, mode="default"):
    call = {"tool_name": "Bash", "tool_input": {"command": command, "timeout": 5000}}
    return {"cwd": str(world.root), "permission_mode": mode, "prompt_id": "turn-1", **call}


def hook(world, command, mode="default"):
    said = world.hook("consent", **event(world, command, mode))
    assert not (world.state / "faults" / "consent").exists()
    return said.get("hookSpecificOutput")


def approved(world, name):
    asked = hook(world, f"promote-memory repair {name}")
    return shlex.split(asked["updatedInput"]["command"], comments=True)[1:]


def is_asked(world, command, mode="default"):
    return (hook(world, command, mode) or {}).get("permissionDecision") == "ask"


def test_an_agent_without_proof_is_told_how_the_user_runs_it(world, name):
    refusal = json.loads(world.run("repair", name, "--json").out)
    assert refusal["code"] == "forbidden"
    assert f"promote-memory repair {name}" in refusal["hint"]
    assert world.read(world.memory_md) == KEPT + DEAD


def test_the_user_in_their_own_shell_needs_no_proof(world):
    world.ok("repair", plant(world))
    assert world.read(world.memory_md) == KEPT


def test_asking_shows_the_diff_and_changes_nothing(world, name):
    asked = hook(world, f"promote-memory repair '{name}'")
    assert (asked["permissionDecision"], asked["updatedInput"]["timeout"]) == ("ask", 5000)
    assert f"-{DEAD.strip()}" in str(asked)
    assert world.read(world.memory_md) == KEPT + DEAD


def test_a_proof_works_once(world, name):
    call = approved(world, name)
    world.ok(*call)
    assert world.read(world.memory_md) == KEPT
    plant(world)
    assert "no proof" in world.refused(*call)


def test_a_proof_lapses_when_the_file_changes(world, name):
    call = approved(world, name)
    world.append(world.memory_md, "- Another line\n")
    assert "no proof" in world.refused(*call)


def test_a_proof_lapses_with_time(world, name):
    call = approved(world, name)
    [proof] = (world.state / "asked").iterdir()
    os.utime(proof, (0, proof.stat().st_mtime - 16 * 60))
    assert "no proof" in world.refused(*call)


def test_a_proof_that_the_model_repeats_is_void(world, name):
    call = approved(world, name)
    assert not is_asked(world, shlex.join(["promote-memory", *call]))
    assert "no proof" in world.refused(*call)


def test_a_proof_is_no_use_where_nobody_can_be_asked(world, name, monkeypatch):
    call = approved(world, name)
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
    assert "nobody can be asked" in world.refused(*call)


@pytest.mark.parametrize("mode", ["dontAsk", None])
def test_no_proof_is_given_in_a_mode_without_prompts(world, name, mode):
    assert not is_asked(world, f"promote-memory repair {name}", mode)


def test_the_host_asks_even_when_permissions_are_bypassed(world, name):
    assert is_asked(world, f"promote-memory repair {name}", "bypassPermissions")


def test_the_question_is_shown_once_and_as_it_reads(world):
    plant(world, "- [It's gone](gone.md) — don't\n" * 3 + "- [So is this](too.md)\n" * 3)
    os.environ["CLAUDECODE"] = "1"
    asked = hook(world, "promote-memory repair --all")
    shown = asked["updatedInput"]["command"] + asked["permissionDecisionReason"]
    assert shown.count("Claude wants to") == 1
    assert "-- [It's gone](gone.md) — don't" in shown
    assert shlex.split(asked["updatedInput"]["command"], comments=True)[:3] == [
        "promote-memory",
        "repair",
        "--all",
    ]


@pytest.mark.parametrize(
    ("command", "marked"),
    [
        ("cd app && promote-memory undo | cat", "cd app && promote-memory undo MARK | cat"),
        ("promote-memory add <<'E'\nTASK: x\nE", "promote-memory add MARK <<'E'\nTASK: x\nE"),
        (
            "for i in a b; do promote-memory retire $i 2>&1; done",
            "for i in a b; do promote-memory retire $i MARK 2>&1; done",
        ),
        ("ls | xargs promote-memory retire", "ls | xargs promote-memory retire MARK"),
        ("'/a b/bin/promote-memory' undo # it", "'/a b/bin/promote-memory' undo MARK # it"),
        (
            "bash -c 'promote-memory undo'",
            "export PROMOTER_CLAUDES_TURN=turn1\nbash -c 'promote-memory undo'",
        ),
    ],
)
def test_every_writing_call_is_marked_as_claudes(world, command, marked):
    said = hook(world, command, "dontAsk")
    assert "permissionDecision" not in said
    assert said["updatedInput"]["command"] == marked.replace("MARK", "--by-claude=turn1")


@pytest.mark.parametrize(
    "command",
    ["promote-memory status", "git commit -m 'promote-memory undo'", "echo promote-memory undo"],
)
def test_other_commands_stay_as_they_are(world, command):
    assert hook(world, command) is None


@pytest.mark.parametrize(
    "rest", ["; ls", " | cat", " > out", "\nls", " $MORE", " '", " --help", " --odd", " --dry-run"]
)
def test_only_a_plain_call_that_would_write_is_asked_about(world, name, rest):
    assert not is_asked(world, f"promote-memory repair {name}{rest}")


def test_a_question_too_long_to_show_is_refused(world, name):
    links = "".join(f"- [Note {n}](gone_{n}.md) — {'words ' * 20}\n" for n in range(90))
    plant(world, links)
    assert not is_asked(world, "promote-memory repair --all")
    assert "too long to show whole" in world.refused("repair", "--all")


@pytest.mark.parametrize(
    "call", ["add rule 'Never push to main'", "apply", "mute frobnicate", "tidy --brief", "scan"]
)
def test_looking_for_a_question_writes_nothing(world, call):
    world.write(world.errors, error())
    world.fail("one", "frobnicate: command not found", "frobnicate")

    def everything():
        return {path: path.read_bytes() for path in world.home.path.rglob("*") if path.is_file()}

    before = everything()
    assert not is_asked(world, f"promote-memory {call}")
    assert everything() == before


def test_another_command_starts_no_interpreter(home, world):
    python = world.write("python", '#!/bin/sh\ntouch "$0.ran"\n')
    python.chmod(0o755)
    for command, starts in (("cat <<E\nhi\nE", False), ("promote-memory undo", True)):
        stdin = json.dumps(event(world, command))
        home.run(LAUNCHER, "hook", "consent", stdin=stdin, PROMOTER_PYTHON=str(python))
        assert (world.root / "python.ran").exists() == starts


def test_a_guards_words_are_asked_about_as_they_were_written(world, name):
    world.write("CLAUDE.md", "- Never silence the linter\n")
    asked = hook(world, """promote-memory guard CLAUDE.md:1 --adds "don't lint" """)
    assert """(--adds "don't lint")""" in asked["permissionDecisionReason"]
