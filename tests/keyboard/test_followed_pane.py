"""The pane on the counted rules."""

import pytest

from tests.working import COMMIT, TESTED, watched, work

TESTS, PUSH = "Run pytest before each commit", "Never force a push"


@pytest.fixture
def lessons(world):
    work(world, "a", "03-12", [*COMMIT * 3, *TESTED * 2, *["git push"] * 5])
    return watched(world, PUSH, ("--command", "git push", "--with=--force")), watched(world, TESTS)


def checks(world):
    return [(row["text"], row["is_guarded"]) for row in world.json("status")["followed"]]


def test_it_lists_the_worst_first_with_the_check_and_the_breaches(keyboard, lessons):
    keyboard.type("inbox").press("w")
    assert keyboard.screen.strip().split("\n")[:8] == [
        "1 of 2 · Followed, worst first · Esc closes",
        f"> {TESTS}",
        "    followed 2 of 5 times",
        f"  {PUSH}",
        "    followed 5 of 5 times",
        "",
        "Watch: `pytest` before `git commit`",
        "Broken 2026-03-12  Bash: git commit -m x",
    ]
    assert "Watch: never `git push` with `--force`" in keyboard.press("n").screen


def test_one_key_drops_the_guard_the_next_the_watch_and_both_come_back(world, keyboard, lessons):
    keyboard.type("inbox").press("kwx")
    assert checks(world) == [(TESTS, False), (PUSH, False)]
    keyboard.press("x")
    assert checks(world) == [(PUSH, False)]
    assert "1 lesson is not counted, since you dropped the watch." in keyboard.screen
    keyboard.press("uu")
    assert checks(world) == [(TESTS, True), (PUSH, False)]
    assert keyboard.current == f"> {TESTS}"


def test_the_key_drops_nothing_but_what_was_shown(world, keyboard, lessons):
    keyboard.type("inbox").press("w")
    world.ok("guard", lessons[1])
    assert "has changed since it was shown" in keyboard.press("x").screen
    assert checks(world) == [(TESTS, True), (PUSH, False)]


def test_it_says_which_rules_cannot_be_counted(world, keyboard):
    world.write("CLAUDE.md", "".join(f"- Keep habit {name}\n" for name in "abcde"))
    work(world, "a", "03-12", TESTED * 3)
    keyboard.type("inbox").press("w")
    assert "No rule is counted yet.\n5 loaded lines are not counted yet" in keyboard.screen
    assert "x" not in keyboard.keys

    keyboard.type(command="tidy-memory").answer_all(lambda prompt: [])
    said = "5 loaded lines cannot be counted, since tool calls do not show them"
    assert said in keyboard.type("inbox").press("w").screen
    places = ", ".join(f"./CLAUDE.md:{line}" for line in range(1, 5))
    assert f"{said}: {places}, …" in world.ok("status")
    assert "It cannot be counted" in world.ok("show", "CLAUDE.md:5")
