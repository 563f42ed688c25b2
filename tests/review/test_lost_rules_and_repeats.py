import pytest

from tests.review.test_advice import RULE, advice, follow

STEPS = "copy the orders table to the replica and switch traffic over"


@pytest.mark.parametrize("other", ["sessions/2026-03-01.md", "database.md"])
def test_a_rule_that_only_another_note_mentions_is_lost(world, other):
    world.write(world.memory_md, f"- [Notes]({other})\n")
    world.write(world.memory / other, "Wrote tables.md and schema.md\n")
    world.write(world.memory / "schema.md", "Some text\n")
    rule = world.write(world.memory / "tables.md", RULE)
    (found,) = advice(world, "orphan")
    assert (found["file"], found["message"]) == (
        str(rule),
        "no loaded line links to this rule, so Claude does not follow it: "
        "Ask before dropping a table",
    )
    follow(world, found)
    assert advice(world, "orphan") == []


def test_a_rule_that_is_linked_or_archived_is_not_lost(world):
    world.write("CLAUDE.md", "Follow first.md in memory\n")
    world.write(world.memory / "ARCHIVE.md", "- [Old](second.md)\n")
    for name in ("first", "second", "archive/third"):
        world.write(world.memory / f"{name}.md", RULE)
    assert advice(world, "orphan") == []


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (f"Example:\n\n    Plan A: {STEPS}\n    Plan B: {STEPS}\n", []),
        (f"- Plan A: {STEPS}\n- Plan B: {STEPS}\n", []),
        (f"- Example:\n\n      {STEPS}\n      {STEPS}\n", []),
        (f"- Moving\n    - {STEPS}\n    - {STEPS}\n", [3]),
    ],
)
def test_examples_and_alternatives_are_no_duplicates(world, text, lines):
    world.write("CLAUDE.md", text)
    assert [one["line"] for one in advice(world, "duplicate")] == lines
