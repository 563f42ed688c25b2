"""What the user types is done. What Claude does by itself to a guard or CLAUDE.md is asked."""

import json
import os
import re
import threading
from unittest import mock

import pytest

from promoter.hosts.process import this_process
from promoter.refusal import Refusal
from promoter.verbs import door
from promoter.verbs.table import VERBS
from tests.callers import INSIDE, as_claude, type_command, typed
from tests.entries import error

RULE = "RULE-20260320-001"
GENERAL = ["add", "learning", "Tag a release before deploying", "--context", "all projects"]


@pytest.fixture
def taught(world):
    os.chdir(world.root)
    world.ok("add", "rule", "Never use docker", "--promote")
    return world


def has_a_guard(world):
    return bool(world.read(world.state / "guards"))


def test_claude_cannot_end_a_guard_through_brief_unasked(taught):
    taught.ok("guard", RULE, "--command", "docker")
    asked = as_claude(taught, ["brief"], stdin=f"guard {RULE} --off", says_yes=False)
    assert asked.question.startswith('Claude wants to turn off the guard of "Never use docker')
    assert has_a_guard(taught)
    as_claude(taught, ["brief"], stdin=f"guard {RULE} --off")
    assert not has_a_guard(taught)
    assert "unguarded by Claude, with your approval" in taught.ok("log")


def test_a_call_that_cannot_be_asked_about_is_refused_with_the_command_to_type(taught):
    taught.ok("guard", RULE, "--command", "docker")
    with mock.patch.dict(os.environ, INSIDE):
        said = taught.ok("brief", "--by-claude=t", stdin=f"{taught.root}\nguard {RULE} --off")
    assert f"`/promote-memory guard {RULE} --off`" in said
    assert has_a_guard(taught)


def test_claude_cannot_send_a_lesson_to_claude_md_through_brief_unasked(taught):
    assert as_claude(taught, ["brief"], stdin=f"--global {RULE}", says_yes=False).question
    assert taught.read(taught.claude_md) == ""


def test_claudes_general_entry_goes_global_only_with_a_yes(taught):
    assert "CLAUDE.md" in as_claude(taught, [*GENERAL, "--promote"], says_yes=False).question
    as_claude(taught, [*GENERAL, "--promote"])
    assert len(taught.lines(taught.claude_md)) == 1


def test_claudes_general_entry_stays_in_the_project_in_a_later_run(taught):
    assert not as_claude(taught, GENERAL).question
    taught.ok("apply")
    assert (len(taught.lines()), taught.read(taught.claude_md)) == (2, "")


def test_a_typed_guard_starts_and_is_the_users(taught):
    assert "is on" in typed(taught, f"guard {RULE} --command=docker")
    assert has_a_guard(taught)
    assert "guarded by you" in taught.ok("log")


def test_a_typed_command_covers_only_its_own_words_and_only_once(taught):
    words = f"guard {RULE} --command=docker"
    with mock.patch.dict(os.environ, INSIDE):
        type_command(taught, "promote", "status")
        taught.ok("brief", stdin=words)
        assert not has_a_guard(taught)
        typed(taught, words)
        taught.ok("guard", RULE, "--off")
        assert "no proof" in taught.ok("brief", stdin=words)
    assert not has_a_guard(taught)


def test_a_command_under_print_mode_is_no_proof(taught, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_ENTRYPOINT", "sdk-cli")
    assert "nobody can be asked" in typed(taught, f"guard {RULE} --command=docker")
    typed(taught, f"--global {RULE}")
    assert (has_a_guard(taught), len(taught.lines(taught.claude_md))) == (False, 1)


@pytest.mark.parametrize(("turn", "is_asked"), [("turn1", False), ("turn2", True)])
def test_a_typed_command_covers_the_agents_answer_in_that_turn(world, turn, is_asked):
    world.write(world.errors, error())
    brief = typed(world, "--global ERR-20260301-001")
    plan, name = brief.split()[1], re.search(r'"id": "(\w+)"', brief)[1]
    answer = json.dumps([{"id": name, "do": "promote"}])
    done = as_claude(world, ["apply", "--plan", plan, "--decisions", answer], turn=turn)
    assert bool(done.question) == is_asked
    assert len(world.lines(world.claude_md)) == 1


@pytest.mark.parametrize(
    ("words", "is_global"), [("tag releases, in all projects", True), ("tag releases", False)]
)
def test_remember_is_global_only_if_the_typed_words_say_so(world, words, is_global):
    type_command(world, "remember", words)
    assert not as_claude(world, [*GENERAL, "--promote"]).question
    world.ok("apply")
    assert (len(world.lines(world.claude_md)), len(world.lines())) == (is_global, not is_global)


def test_remember_covers_one_call(world):
    type_command(world, "remember", "tag releases, in all projects")
    as_claude(world, [*GENERAL, "--promote"])
    second = ["add", "learning", "Store dates in UTC", "--context", "all projects", "--promote"]
    assert as_claude(world, second, says_yes=False).question


def test_two_confirms_of_one_undo_take_back_one_run(taught):
    taught.ok("add", "rule", "Store dates in UTC", "--promote")
    dry_run = this_process().as_dry_run()
    door.call(dry_run, VERBS["undo"], {}, str(taught.root))
    [shown] = dry_run.previewed
    codes, start = [], threading.Barrier(2)

    def confirm():
        context = this_process()
        context.agreed_plan = shown.id
        start.wait()
        try:
            door.call(context, VERBS["undo"], {}, str(taught.root))
        except Refusal as refusal:
            codes.append(refusal.code)

    tabs = [threading.Thread(target=confirm) for _ in range(2)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, tabs))
    assert (codes, len(taught.lines())) == (["stale"], 1)
