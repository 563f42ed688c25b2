from typing import get_args

from promoter.conversations import unread_conversations
from promoter.review.finding import FindingCode
from promoter.verbs.shared.status_text import FINDING_LABELS
from tests.entries import learning
from tests.talking import hear, say


def test_unread_messages_come_first_until_they_are_read(world):
    say(world, "a", "03-02", "no, we use pnpm here", "now the tests")
    first, second = world.ok("status").splitlines()[:2]
    assert first == "Needs attention:"
    assert second.startswith("  2 messages of yours are unread")
    assert world.run("status", "--check").status == 0
    hear(world, lambda _: [])
    assert world.ok("status").startswith("Nothing needs attention.")


def test_nothing_is_unread_when_learning_is_off(world):
    say(world, "a", "03-02", "no, we use pnpm here")
    world.settings("learn_from_conversations: false\n")
    assert world.ok("status").startswith("Nothing needs attention.")


def test_a_count_that_ran_out_of_time_says_so(world, monkeypatch):
    monkeypatch.setattr(unread_conversations, "_INDEXING_SECONDS", -1)
    for name in "abc":
        say(world, name, "03-02", f"look at module {name}")
    assert world.json("status")["unread"] == {"messages": 1, "uncounted_conversations": 2}
    assert "At least 2 messages of yours are unread" in world.ok("status")


def test_lessons_come_before_paths_and_each_file_is_told_apart(world):
    world.write(world.learnings, learning(content="Always use pnpm", context="installing"))
    world.ok("apply")
    world.write("CLAUDE.md", "- Never use pnpm\n- See @docs/gone.md\n")
    world.write(world.claude_md, "- See @lost.md\n")
    attention, rest = world.ok("status").split("\n\nLessons: 1 live")
    for place in (" ./CLAUDE.md:1:", " ./CLAUDE.md:2:", " ~/.claude/CLAUDE.md:1:"):
        assert place in attention
    assert f"{world.root}/CLAUDE.md" not in attention
    assert f"Project    {world.root}" in rest


def test_a_finding_is_labelled_in_words_and_keeps_its_code_in_json(world):
    world.write("CLAUDE.md", "- See @docs/gone.md\n")
    text = world.ok("status")
    assert "\n  Broken import: ./CLAUDE.md:1:" in text
    assert "dead_import" not in text
    assert [one["code"] for one in world.json("status")["advice"]] == ["dead_import"]


def test_every_finding_code_has_a_label_of_its_own():
    assert set(FINDING_LABELS) == set(get_args(FindingCode))
    assert len(set(FINDING_LABELS.values())) == len(FINDING_LABELS)
