"""`add --promote`, behind /remember."""

import pytest

from tests.entries import distinct_errors

RULE = ("add", "rule", "Always use pnpm for installs")


def test_a_remembered_rule_loads_at_once_and_nothing_else_does(world):
    world.write(world.errors, distinct_errors(2))
    assert f"from {world.memory_md}: Always use pnpm" in world.ok(*RULE, "--promote")
    assert len(world.lines()) == 1
    assert world.codes() == ["qualified", "qualified", "closed"]
    assert "status:promoted" in world.read(world.memory / "rules.md")


def test_undo_takes_the_line_back_and_keeps_the_words(world):
    world.ok(*RULE, "--promote")
    world.ok("undo")
    assert (world.lines(), world.codes()) == ([], ["held"])
    assert "status:new | Always use pnpm" in world.read(world.memory / "rules.md")


def test_plain_add_only_files_and_the_known_entry_is_promoted_later(world):
    world.ok(*RULE)
    assert world.lines() == []
    assert "loads from the next conversation" in world.ok(*RULE, "--promote")
    assert "already promoted" in world.ok(*RULE, "--promote")
    assert (len(world.lines()), world.codes()) == (1, ["closed"])


@pytest.mark.parametrize(
    ("claude_md", "settings", "words", "why"),
    [
        ("- Never use pnpm for installs\n", "", RULE, "contradicts"),
        ("", "memory_lessons: 0", RULE, "limit of 0"),
        ("", "", ("add", "error", "It hangs"), "no root cause"),
    ],
)
def test_criteria_conflicts_and_budget_still_apply(world, claude_md, settings, words, why):
    world.write(world.claude_md, claude_md)
    world.settings(settings)
    assert why in world.ok(*words, "--promote").partition("is recorded, but will not load")[2]
    assert (world.lines(), len(world.codes())) == ([], 1)


def test_open_work_says_how_it_reaches_the_next_conversation(world):
    assert "each new conversation is told" in world.ok("add", "task", "Ship it", "--promote")


def test_a_second_reason_for_a_known_decision_is_recorded(world):
    for reason in ("one writer", "auditors want one file", "one writer"):
        world.ok("add", "decision", "Keep SQLite", "--cause", reason)
    text = world.read(world.memory / "decisions.md")
    assert (text.count("one writer"), text.count("auditors want one file")) == (1, 1)


@pytest.mark.parametrize(
    ("first", "second"),
    [("load > 5", "load < 5"), ("reads outnumber writes", "writes outnumber reads")],
)
def test_a_reason_that_differs_in_a_sign_or_in_order_is_recorded(world, first, second):
    world.ok("add", "decision", "Keep the cache", "--cause", first)
    world.ok("add", "decision", "Keep the cache", "--cause", second)
    assert second in world.read(world.memory / "decisions.md")


@pytest.mark.parametrize("words", [["TASK: Tidy up"], ["TASK:", "Tidy", "up"]])
def test_a_marked_line_may_be_given_as_arguments(world, words):
    assert "Added TASK-20260320-001" in world.ok("add", *words)
    assert "Tidy up" in world.ok("prime")


def test_text_without_a_kind_is_told_where_the_kind_goes(world):
    assert "kind before the text" in world.refused("add", "the tests hang in CI")


def test_a_learning_in_the_same_words_is_no_repeat_of_an_error(world):
    text = "the tests hang in CI unless vitest gets --run"
    world.ok("add", "learning", text)
    assert "will not load" in world.ok("add", "--promote", "error", text)
    assert world.lines() == []
