import shlex

import pytest

from promoter.rules.wording import word
from tests.entries import distinct_errors, error, learning


def promoted(world):
    return [entry["id"][-3:] for entry in world.entries() if entry["action"] == "promote"]


def test_forty_lessons_by_default_and_the_log_is_whole(world):
    world.write(world.errors, distinct_errors(45))
    report = world.ok("apply")
    assert "MEMORY.md: 40 entries" in report
    assert "Out of room: 5 entries" in report
    assert "… and 32 more" in report
    assert world.read(world.state / "promotion_report.md").count("ERR-2026") == 45
    assert world.read(world.errors).count("status:new") == 5


def test_our_block_in_claude_md_has_a_budget(world):
    world.settings("global_characters: 200")
    world.write(world.errors, distinct_errors(5, scope="global"))
    world.ok("apply")
    assert 100 < len(world.read(world.claude_md)) <= 200
    assert set(world.codes()) == {"closed", "budget"}


def test_rank_is_by_repeats_then_priority_then_recency(world):
    repeated = error(1) + error(2)
    newer = distinct_errors(1, 5, date="2026-03-15")
    world.write(
        world.errors,
        distinct_errors(1, 3) + newer + distinct_errors(1, 4, priority="high") + repeated,
    )
    for room, expected in enumerate(
        (["001", "002"], ["004", "001", "002"], ["005", "004", "001", "002"]), 1
    ):
        world.settings(f"memory_lessons: {room}")
        assert promoted(world) == expected


@pytest.mark.parametrize("fix", ["check the logs and try again", "see the nightly dashboard"])
def test_filler_does_not_win_by_repeating(world, fix):
    world.settings("memory_lessons: 1")
    filler = "".join(error(n, "Task failed", "automatic entry", fix) for n in range(10, 30))
    world.write(world.errors, filler + error())
    assert promoted(world) == ["001"]


def test_a_better_lesson_is_offered_a_swap_but_not_with_a_pinned_one(world):
    world.settings("memory_lessons: 1")
    world.write(world.errors, error())
    world.ok("apply")
    world.append(world.errors, distinct_errors(1, 2, priority="critical"))

    world.ok("edit", "ERR-20260301-001", "--pin")
    assert "swap" not in world.ok("apply")
    world.ok("edit", "ERR-20260301-001", "--unpin")

    for command in world.ok("apply").rpartition("To swap them: ")[2].split("and then: "):
        world.ok(*shlex.split(command)[1:])
    assert ["worker2" in line for line in world.lines()] == [True]


def test_nothing_is_promoted_into_a_memory_that_is_switched_off(world):
    world.write(".claude/settings.json", '{"autoMemoryEnabled": false}')
    world.write(world.learnings, learning() + learning(2, "Keep answers short", "all projects"))
    assert world.codes() == ["budget", "qualified"]
    assert "memory_off" in world.findings()


PADDING = "go through the staging checklist with the people on call and write down each result"


@pytest.mark.parametrize(
    ("fix", "kept"),
    [
        (
            f"Run the migration, {PADDING}, {PADDING}, {PADDING}, but never on Fridays.",
            "never on Fridays",
        ),
        (
            f"First {PADDING} and {PADDING} then `make db-reset ENV=local FORCE=1` and {PADDING}",
            "First go",
        ),
        (f"Restart it. {PADDING}. {PADDING}. {PADDING}.", "Restart it."),
        (f"When you {PADDING} and {PADDING}, take a backup.", "take a backup"),
    ],
)
def test_a_long_fix_is_cut_only_at_its_joints(fix, kept):
    title, rule = word({"problem": "Migration fails", "fix": fix}, True, 1)
    assert len(title + rule) <= 240
    assert kept in rule
    assert rule.count("`") % 2 == 0
    assert {w.strip("….,") for w in rule.split()} <= {w.strip(".,") for w in fix.split()}


@pytest.mark.parametrize(
    ("fix", "rule"),
    [
        ("```\n# wrong\ngit push -f\n# right\ngit pull\n```", "`git pull`"),
        ("Run this:\n```sh\ncd api\nmake all\n```", "Run this: `cd api; make all`"),
        ("Pass --run\nDo not use --forceExit", "Pass --run. Do not use --forceExit"),
        (
            "Run rsync " + "--exclude=folder " * 20 + "--dry-run a b",
            "too long for a line; the note has it",
        ),
    ],
)
def test_commands_come_through_whole_or_not_at_all(fix, rule):
    assert word({"problem": "It fails", "fix": fix}, True, 1)[1] == rule


@pytest.mark.parametrize("content", ["<!-- promote-memory:begin -->\n", "# Mine".encode("utf-16")])
def test_a_target_that_takes_no_line_is_not_out_of_room(world, content):
    world.write(world.claude_md, content)
    world.write(world.errors, distinct_errors(12, scope="global"))
    counts = world.json("plan")["counts"]
    assert (counts["blocked"], counts["out_of_room"], counts["skipped"]) == (12, 0, 0)
    assert set(world.codes()) == {"budget"}
    assert "Cannot write to the file: 12 entries" in world.ok("plan")
