from promoter.conversations import unread_conversations
from tests.entries import learning
from tests.talking import hear, say


def test_unread_messages_come_first_until_they_are_read(world):
    say(world, "a", "03-02", "no, we use pnpm here", "now the tests")
    first, second = world.ok("status").splitlines()[:2]
    assert first == "Needs attention:"
    assert second.startswith("  2 messages are unread")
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
    assert "At least 2 messages are unread" in world.ok("status")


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
