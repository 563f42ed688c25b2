import re

import pytest

from tests.talking import say

PNPM, SMALL, TABS = "use pnpm here", "keep commits small", "indent with tabs"
THEIRS = """\
## Git
- Write short subjects
- Push after every commit
- Rebase before merging

## Safety
- Only push when I ask for it
"""


@pytest.fixture
def pane(keyboard):
    return keyboard.hear(PNPM, SMALL, TABS)


@pytest.fixture
def conflict(world, keyboard):
    world.write("CLAUDE.md", THEIRS)
    keyboard.type(command="tidy-memory")
    quotes = "Push after every commit", "Only push when I ask"
    one, other = (re.search(rf"(?m)^(\w+)\W.*{quote}", keyboard.prompt)[1] for quote in quotes)
    decision = {"id": one, "with": other, "quote": quotes[0], "with_quote": quotes[1]}
    return keyboard.reply([{**decision, "do": "conflict"}])


def waiting(world):
    return [item["text"] for item in world.json("inbox")["items"]]


def key_of(keyboard, words):
    return re.search(rf"(?m)^([12])  {words}", keyboard.screen)[1]


def test_an_item_shows_the_rule_the_users_words_and_where_it_goes(pane):
    assert pane.current == PNPM
    assert re.search(f'2026-03-02.*"{PNPM}"', pane.screen) and "MEMORY.md" in pane.screen
    assert set(pane.keys) == set("krdlgtnpfw")


def test_keep_reword_and_drop_are_each_saved_at_once(world, pane):
    pane.press("k")
    assert len(world.lines()) == 1 and PNPM in world.lines()[0]
    assert pane.press("r").step["pane"]["input"]["value"] == SMALL
    pane.enter("One change\nin a commit")
    assert "One change in a commit" in world.read(world.memory_md)
    pane.press("d")
    assert (len(world.lines()), waiting(world)) == (2, [])
    assert "Nothing waits" in pane.screen


@pytest.mark.parametrize("key, file", [("g", None), ("t", ".claude/rules/lessons.md")])
def test_a_key_is_the_consent_to_a_wider_target(world, pane, key, file):
    pane.press(key)
    assert PNPM in world.read(file or world.claude_md)


def test_what_was_put_off_comes_back_with_all(pane):
    assert "1 of 2" in pane.press("l").type("inbox").screen
    assert "1 of 3" in pane.type("inbox --all").screen


def test_moving_decides_nothing(world, pane):
    before = world.snapshot()
    assert [pane.press(key).current == TABS for key in "nnnp"] == [False, True, False, True]
    assert world.snapshot() == before


def test_a_key_that_is_not_on_the_screen_does_nothing(world, pane):
    pane.press("1xzu").press("r").press("kd")
    assert len(waiting(world)) == 3 and not world.lines()


def test_an_empty_input_goes_back(world, pane):
    assert "k" in pane.press("r").enter(" ").keys and not world.lines()


def test_refused_words_stay_in_the_input(world, pane):
    long = "far too long " * 99 + "really"
    assert pane.press("r").enter(long).step["pane"]["input"]["value"] == long
    assert pane.step["pane"]["lines"][1]["style"] == "warning" and not world.lines()


@pytest.mark.parametrize("key", "kdlgt")
def test_a_step_that_is_taken_back_waits_again(world, pane, key):
    pane.press(f"n{key}u")
    assert pane.current == SMALL and "u" not in pane.keys
    assert waiting(world) == [PNPM, SMALL, TABS]
    assert world.lines() == world.lines(world.claude_md) == []
    pane.press("k")
    assert SMALL in world.read(world.memory_md)


def test_steps_are_taken_back_one_by_one(world, pane):
    assert pane.press("kkkuu").current == SMALL
    assert len(world.lines()) == 1 and waiting(world) == [SMALL, TABS]


def test_u_leaves_a_later_run_from_elsewhere_alone(world, pane):
    pane.press("k")
    world.ok("add", "rule", "Never push to main", "--promote")
    pane.press("u")
    assert len(world.lines()) == 1 and "Never push" in world.lines()[0]
    assert pane.current == PNPM


def test_u_takes_no_other_run_when_its_own_is_undone(world, pane):
    pane.press("kk")
    world.ok("undo")
    assert "taken back already" in pane.press("u").screen
    assert len(world.lines()) == 1


def test_an_item_that_was_decided_elsewhere_is_not_acted_on(world, pane):
    world.ok("inbox", pane.step["state"]["shown"]["id"], "drop")
    pane.press("k")
    assert not world.lines() and "Nothing was written" in pane.screen
    assert pane.current == SMALL


def test_a_key_is_for_the_evidence_that_was_shown(world, pane):
    (journal,) = (path for path in world.memory.glob("*.md") if PNPM in world.read(path))
    world.replace(journal, f'"{PNPM}"', f'"maybe {PNPM}"')
    assert "has changed since it was shown" in pane.press("k").screen
    assert not world.lines()


def test_a_conflict_shows_both_sides_and_the_diff_of_each(world, conflict):
    key = key_of(conflict, "Only push")
    shown = f"{key} changes ./CLAUDE.md:3\n  ## Git\n  - Write short subjects\n- - Push after every"
    assert shown in conflict.screen and "- - Only push when I ask for it" in conflict.screen
    assert world.read("CLAUDE.md") == THEIRS
    conflict.press(key)
    assert world.read("CLAUDE.md") == THEIRS.replace("- Push after every commit\n", "")
    conflict.press("u")
    assert world.read("CLAUDE.md") == THEIRS and key in conflict.keys


def test_a_key_is_for_the_diff_that_was_shown(world, conflict):
    key = key_of(conflict, "Only push")
    world.replace("CLAUDE.md", "every commit\n", "every commit\n  - unless it is a draft\n")
    edited = world.read("CLAUDE.md")
    assert "Nothing was written" in conflict.press(key).screen
    assert world.read("CLAUDE.md") == edited


def test_markup_and_chinese_stay_and_nothing_acts_on_the_terminal(world, keyboard):
    say(world, "a", "03-02", "no, 请用中文 **b** <b>x</b> @a\u00adb")
    keyboard.type().answer_all()
    assert "请用中文 **b** <b>x</b> @a\\xadb" in keyboard.screen


def test_nothing_in_the_input_acts_on_the_terminal(keyboard):
    keyboard.hear("use pnpm\u00ad here").press("r")
    assert keyboard.step["pane"]["input"]["value"] == "use pnpm\\xad here"


def test_a_lesson_is_reworded_retired_and_brought_back(world, pane):
    pane.press("kf")
    assert PNPM in pane.current and "MEMORY.md" in pane.screen
    pane.press("r").enter("Install with pnpm")
    assert "Install with pnpm" in world.read(world.memory_md)
    assert "No lesson" in pane.press("x").screen and not world.lines()
    assert "Install with pnpm" in pane.press("u").current
    pane.press("u")
    assert world.lines()[0].endswith(PNPM)
    assert pane.press("i").current == SMALL


def test_undo_takes_the_chosen_lesson_alone(world, pane):
    chosen = pane.press("kkkfn").current[2:]
    pane.press("z")
    assert len(world.lines()) == 2 and chosen.split(": ")[-1] not in world.read(world.memory_md)
    assert "u" not in pane.keys


def test_a_lesson_that_changed_since_it_was_shown_stays(world, pane):
    pane.press("kf")
    world.ok("edit", pane.step["state"]["shown"]["id"], "--rule", "Use yarn")
    assert "has changed since" in pane.press("x").screen and len(world.lines()) == 1


def test_status_opens_with_what_waits_until_it_is_decided(world, keyboard):
    keyboard.hear("use pnpm here", "keep commits small")
    assert world.ok("status").split("\n")[1].startswith("  Waiting for your decision: 2 rules.")
    keyboard.press("kl")
    assert world.json("status")["inbox"] == {}


def test_a_settled_conflict_says_what_holds_and_gives_no_warning(world, conflict):
    conflict.press(key_of(conflict, "Only push"))
    assert '✓ This holds: "Only push when I ask for it"' in conflict.screen
    assert "may be yours" not in conflict.screen
    conflict.press("u")
    assert world.read(world.root / "CLAUDE.md") == THEIRS
