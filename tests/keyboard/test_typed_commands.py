import json

import pytest

from tests.at_the_keyboard import run_mod
from tests.entries import error
from tests.working import watched


def test_a_verb_runs_with_no_model_and_as_the_user(world, keyboard):
    world.write(world.errors, error())
    world.ok("apply")
    assert "Tests hang in CI" in keyboard.type("search hang").said
    keyboard.type("undo")
    assert (world.lines(), keyboard.asked) == ([], [])


def test_hints_are_spelled_as_the_slash_command(world, keyboard):
    keyboard.hear("use pnpm here")
    assert "`/promote-memory inbox`" in keyboard.type("inbox 7 keep").said


def test_backticks_in_a_result_cannot_close_its_fence(keyboard):
    _typed, first, *body, last = keyboard.type("'--x=````**y**'").said.strip().split("\n")
    assert (first, last) == ("`````text", "`````")
    assert "````**y**" in body[0]


def test_nothing_in_a_result_acts_on_the_terminal(keyboard):
    assert "--x=red" in keyboard.type("'--x=\x1b[31mr\x07e\u202ed'").said


@pytest.mark.parametrize(
    "words, said",
    [
        ("search 'open", "cannot be read"),
        ("--no-such-flag", "unrecognized arguments"),
        ("token make", "in a terminal of your own"),
        ("tidy", "Type /tidy-memory"),
        ("help", "Use: /promote-memory"),
    ],
)
def test_what_cannot_be_run_says_why(keyboard, words, said):
    assert said in keyboard.type(words).said
    assert not keyboard.asked


def test_inbox_with_an_action_opens_no_pane(world, keyboard):
    keyboard.hear("use pnpm here")
    assert "use pnpm here" in keyboard.send(do="unplaced", said="The report").said
    assert keyboard.said.startswith("The report")
    assert "pane" not in keyboard.type("inbox 1 keep").step
    assert "use pnpm here" in world.read(world.memory_md)


@pytest.mark.parametrize(
    "variable", ["CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CODEX_THREAD_ID", "PROMOTER_CLAUDES_TURN"]
)
def test_an_agent_cannot_press_a_key(world, keyboard, monkeypatch, variable):
    keyboard.hear("use pnpm here")
    event = {"do": "pressed", "key": "g"}
    message = {"project": str(world.root), "state": keyboard.step["state"], "event": event}
    monkeypatch.setenv(variable, "1")
    status, out, err = run_mod(json.dumps(message))
    assert (status, out, world.read(world.claude_md)) == (1, "", "")
    assert "an agent cannot run it" in err


@pytest.mark.parametrize("stdin", ["", "[]", "{}", '{"project": "", "event": {"do": "sing"}}'])
def test_anything_but_an_event_is_wrong_usage(stdin):
    status, _, err = run_mod(stdin)
    assert status == 2 and "got no event" in err


def test_an_answer_is_headed_by_what_was_typed(keyboard):
    assert keyboard.type("status").step["say"].startswith("you typed ``` status ```\n")
    said = keyboard.type("show a````b").step["say"]
    assert said.startswith("you typed ````` show a````b `````\n")


def test_status_leaves_out_the_folders_and_says_how_to_see_them(world, keyboard):
    world.write("CLAUDE.md", "- Write short subjects\n")
    said = keyboard.type("status").said
    assert str(world.root) in world.ok("status") and str(world.root) not in said
    assert "tokens load. For files and folders: !promote-memory status" in said


def test_status_names_a_counted_and_guarded_lesson_once(world, keyboard):
    world.ok("guard", watched(world))
    world.ok("add", "rule", "Store dates in UTC", "--promote")
    said = keyboard.type("status").said
    assert (said.count("Run pytest before"), said.count("Store dates in UTC")) == (1, 1)
    assert "Guard: `pytest` before" in said and "Guards: 1 running" in said
