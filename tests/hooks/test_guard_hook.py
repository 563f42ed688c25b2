"""The hook that denies a call which breaks a guarded rule, and what `status` says of it."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from evals.rig.home import REPOSITORY
from promoter.store import guard_fires
from tests.hooks.test_hook_imports import READER_AND_PROMOTION, SLOW, is_within, verbose_python
from tests.world import LAUNCHER

RULE = "Always install packages with pnpm, never with npm"


@pytest.fixture
def lesson(world):
    world.ok("add", "rule", RULE, "--promote")
    [lesson] = world.json("status")["lessons"]
    world.ok("guard", lesson["id"], "--command", "npm install")
    return lesson


def event(world, tool_input, tool="Bash", conversation="one"):
    return {
        "session_id": conversation,
        "transcript_path": "/home/install/one.jsonl",
        "cwd": str(world.root),
        "permission_mode": "default",
        "hook_event_name": "PreToolUse",
        "tool_name": tool,
        "tool_input": tool_input,
        "tool_use_id": "toolu_1",
    }


def call(world, command, conversation="one"):
    return world.hook("guard", **event(world, {"command": command}, conversation=conversation))


def decision(answer):
    return answer["hookSpecificOutput"]["permissionDecision"] if answer else None


def launched(world, payload):
    """The answer through the launcher, and the modules that Python loaded for it."""
    world.home.must(LAUNCHER, "log", cwd=world.root)  # Installs the packages.
    python, stdin = verbose_python(world.home), json.dumps(payload)
    done = world.home.run(
        LAUNCHER, "hook", "guard", cwd=world.root, stdin=stdin, PROMOTER_PYTHON=python
    )
    assert done.returncode == 0
    return json.loads(done.stdout or "{}"), re.findall(r"(?m)^import '([\w.]+)'", done.stderr)


def advice(world):
    found = world.json("status")["advice"]
    return {one["code"]: one["fix"] for one in found if one["code"].startswith("guard")}


def test_the_hook_is_registered_for_every_tool_since_a_guard_may_name_any():
    hooks = json.loads((REPOSITORY / "hooks" / "hooks.json").read_text())["hooks"]["PreToolUse"]
    [ours] = [one for one in hooks if one["hooks"][0]["command"].endswith("hook guard")]
    assert ours["matcher"] == "*"


def test_a_denial_tells_claude_the_rule_and_only_the_user_how_to_turn_it_off(world, lesson):
    answer = call(world, "cd . && npm install left-pad")

    reason = answer["hookSpecificOutput"]["permissionDecisionReason"]
    assert decision(answer) == "deny"
    assert RULE in reason
    assert "--off" not in reason
    assert f"/promote-memory guard {lesson['id']} --off" in answer["systemMessage"]
    assert f'the guard of "{lesson["text"]}" denied' in answer["systemMessage"]
    assert call(world, "pnpm install") == {}


def test_a_guard_may_ask_but_one_that_denies_outweighs_it(world, lesson):
    world.ok("guard", lesson["id"], "--ask")
    rules = world.write("CLAUDE.md", "- Never push by yourself\n")
    world.ok("guard", f"{rules}:1", "--command", "git push")

    assert decision(call(world, "npm install")) == "ask"
    assert decision(call(world, "npm install && git push")) == "deny"


@pytest.mark.parametrize("way", ["off", "retire", "setting"])
def test_a_guard_stops_at_once(world, lesson, way):
    assert decision(call(world, "npm install")) == "deny"
    if way == "setting":
        world.settings("hooks: {guards: false}")
    elif way == "off":
        world.ok("guard", lesson["id"], "--off")
    else:
        world.ok("retire", lesson["id"], "--reason", "done")

    assert call(world, "npm install") == {}
    assert not any(one["running"] for one in world.json("status")["guards"])


def test_the_guard_of_a_line_comes_and_goes_with_the_line(world):
    rules = world.write("CLAUDE.md", "- Never push by yourself\n")
    world.ok("guard", f"{rules}:1", "--command", "git push")
    decisions = []
    for text in ("- Never push by yourself\n", "- Be brief\n", "- Never push by yourself\n"):
        world.write(rules, text)
        decisions.append(decision(call(world, "git push")))

    assert decisions == ["deny", None, "deny"]


def test_a_guard_holds_in_a_worktree_and_not_in_another_repository(world, lesson):
    world.commit()
    tree = world.root.parent / "feature"
    world.git("worktree", "add", "-q", str(tree))
    world.git("init", "-q", "vendor")

    assert decision(call(world, f"cd '{tree}' && npm install")) == "deny"
    assert call(world, "cd vendor && npm install") == {}
    world.root = tree
    assert decision(call(world, "npm install")) == "deny"


def test_no_python_starts_without_a_guard(world):
    assert launched(world, event(world, {"command": "npm install"})) == ({}, [])


@pytest.mark.parametrize("command", ["npm install", "rm", "shop", "ip", "man"])
def test_no_python_starts_for_a_word_in_the_events_own_paths_and_keys(world, lesson, command):
    world.ok("guard", lesson["id"], "--command", command)
    harmless = {"command": "make", "description": f"Not {command}"}

    assert launched(world, event(world, harmless)) == ({}, [])
    assert decision(launched(world, event(world, {"command": f"true\n{command}"}))[0]) == "deny"


def test_a_guard_without_a_plain_word_still_fires(world, lesson):
    world.ok("guard", lesson["id"], "--adds", "—")
    written = {"file_path": str(world.root / "a.md"), "content": "a — b"}

    assert decision(launched(world, event(world, written, "Write"))[0]) == "deny"


def test_five_megabytes_are_checked_to_the_end(world, lesson):
    world.ok("guard", lesson["id"], "--adds", "breakpoint()")
    content = 'print("$(a) `b`")\n' * 300_000 + "breakpoint()"
    written = {"file_path": str(world.root / "a.py"), "content": content}

    assert decision(launched(world, event(world, written, "Write"))[0]) == "deny"


def test_a_warm_denial_imports_nothing_slow(world, lesson):
    payload = event(world, {"command": "npm install"})
    launched(world, payload)

    answer, modules = launched(world, payload)

    assert decision(answer) == "deny"
    assert [name for name in modules if is_within(name, (*SLOW, *READER_AND_PROMOTION))] == []


def test_status_counts_fires_and_advises_at_three_in_one_conversation(world, lesson):
    for conversation in ("one", "one", "two"):
        call(world, "npm install", conversation)
    row = {"id": lesson["id"], "rule": lesson["text"], "flags": ["--command=npm install"]}
    row.update(effect="denies `npm install`", show=lesson["id"])
    assert world.json("status")["guards"] == [{**row, "running": True, "fires": 3}]
    assert f"{lesson['id']} (3 fires)" in world.ok("status")
    assert advice(world) == {}

    call(world, "npm install", "one")

    assert advice(world) == {"guard_hit_often": f"promote-memory guard {lesson['id']} --off"}


def test_only_the_latest_conversations_are_counted(world, lesson, monkeypatch):
    monkeypatch.setattr(guard_fires, "MAX_ROWS", 2)
    for conversation in ("one", "two", "one", "three"):
        call(world, "npm install", conversation)

    assert world.json("status")["guards"][0]["fires"] == 3


def test_a_guard_that_was_changed_in_its_note_waits_to_be_accepted(world, lesson):
    assert decision(call(world, "npm install")) == "deny"
    world.replace(Path(lesson["note"]), "npm install", "yarn install")

    assert call(world, "yarn install; npm install") == {}
    assert advice(world) == {"guard_not_accepted": f"promote-memory guard {lesson['id']}"}
    world.ok("guard", lesson["id"])
    assert decision(call(world, "yarn install")) == "deny"


def test_status_says_when_a_note_has_lost_its_guard(world, lesson):
    accepted = world.read(world.state / "guards")
    world.ok("guard", lesson["id"], "--off")
    assert advice(world) == {}
    world.write(world.state / "guards", accepted)

    assert advice(world) == {"guard_lost": f"promote-memory guard {lesson['id']} --off"}
    world.ok("guard", lesson["id"], "--off")
    assert advice(world) == {}


def test_a_broken_or_locked_database_does_not_stop_a_denial(world, lesson):
    path = world.write(world.state / "guard-fires.db", "not a database" * 100)
    assert world.json("status")["guards"][0]["fires"] is None
    assert decision(call(world, "npm install")) == "deny"

    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert decision(call(world, "npm install")) == "deny"

    assert "locked" in world.findings()["hook_fault"]["message"]


def test_a_fault_lets_the_call_run_and_shows_in_status(world, lesson):
    world.settings("hooks: [")
    assert call(world, "npm install") == {}
    world.settings("")

    assert world.findings()["hook_fault"]["id"] == "guard"


def test_the_powershell_tool_is_guarded_like_bash(world, lesson):
    typed = {"command": "cd .; npm.cmd install left-pad"}
    assert decision(world.hook("guard", **event(world, typed, "PowerShell"))) == "deny"
