"""Repair, tidy and retire change whole blocks, and every diff shows what stands around."""

import json
import random
import re

import pytest

from promoter.editing.diff import render_diff
from promoter.store.edit import REWRITTEN, edit_between
from promoter.text.document import Document

ABOVE = "- Deploys go out on Tuesdays\n"
QUEUE = "- [Test queue](gone.md) — a copy that is\n  emptied hourly\n"
HAND_OVER = "When you hand over a command:\n- give the whole path\n- name the shell\n"


def proposal(world, *decisions):
    return "tidy", "--plan", world.ok("tidy").split()[1], "--decisions", json.dumps(decisions)


def tidied(world, text, *decisions):
    world.write(world.memory_md, text)
    world.ok("tidy", "--accept", world.json(*proposal(world, *decisions))["token"])
    return world.read(world.memory_md)


def retire(name, quote):
    return {"id": name, "do": "retire", "quote": quote, "reason": "stale"}


def reword(name, quote, rule):
    return {"id": name, "do": "reword", "quote": quote, "rule": rule}


@pytest.mark.parametrize("eol", ["\n", "\r\n"])
def test_repair_removes_an_item_with_its_continuation(world, eol):
    world.write(world.memory_md, (ABOVE + QUEUE + "- Last\n").replace("\n", eol))
    world.ok("repair", "--all")
    assert world.read(world.memory_md) == (ABOVE + "- Last\n").replace("\n", eol)


def test_repair_keeps_an_item_whose_child_is_a_rule(world):
    world.write(world.memory_md, ABOVE + "- [Live](gone.md)\n  - Never reseed it\n")
    world.ok("repair", "--all")
    assert world.read(world.memory_md) == ABOVE + "- Live\n  - Never reseed it\n"


def test_repair_does_not_take_a_linked_note_for_one_that_moved(world):
    android = "- [Android](android/build.md) — gradle\n"
    world.write(world.memory / "android" / "build.md", "Gradle.\n")
    world.write(world.memory_md, android + "- [iOS](ios/build.md) — xcode\n")
    world.ok("repair", "--all")
    assert world.read(world.memory_md) == android


@pytest.mark.parametrize(
    ("text", "decisions", "left"),
    [
        (QUEUE, [retire("A2", "a copy that is")], ""),
        (QUEUE, [retire("A3", "emptied hourly")], ""),
        ("\n" + HAND_OVER, [retire("A3", "hand over a command")], "\n"),
        ("\n" + HAND_OVER, [retire("A3", "hand over a"), retire("A5", "name the shell")], "\n"),
        ("\n" + HAND_OVER, [retire("A4", "the whole path"), retire("A5", "name the shell")], "\n"),
        ("\nUse pnpm here.\nNever push.\n", [retire("A3", "Use pnpm here")], "\nNever push.\n"),
        ("\nThe queue is a copy\nof the live one.\n", [retire("A3", "queue is a copy")], "\n"),
    ],
)
def test_tidy_removes_whole_blocks(world, text, decisions, left):
    assert tidied(world, ABOVE + text, *decisions) == ABOVE + left


@pytest.mark.parametrize(
    "text", ["## Test\n## Production\n- never reseed\n", "```sh\nmake Production\nmake up\n```\n"]
)
def test_tidy_takes_no_heading_from_its_rules_and_no_step_from_a_fence(world, text):
    world.write(world.memory_md, text)
    assert "cannot go without A3" in world.refused(*proposal(world, retire("A2", "Production")))


def test_tidy_rewords_all_of_a_wrapped_item_and_keeps_its_children(world):
    text = "- The queue is a copy that is\n  emptied hourly\n  - ask first\n"
    decision = reword("A1", "queue is a copy", "The queue is emptied hourly")
    assert tidied(world, text, decision) == "- The queue is emptied hourly\n  - ask first\n"


def test_a_rewording_keeps_live_what_the_line_held_and_nothing_else(world):
    for name in ("naming.md", "guide.md"):
        world.write(world.memory / name, "Words.\n")
    text = "- Please follow @naming.md and also the [guide](guide.md)\n"
    rule = "Follow @naming.md and the [guide](guide.md), not [this](naming.md) or @guide.md"
    assert tidied(world, text, reword("A1", "Please follow", rule)) == (
        "- Follow @naming.md and the [guide](guide.md), not [this]\\(naming.md) or \\@guide.md\n"
    )


def test_a_rewording_may_not_drop_an_import(world):
    world.write("naming.md", "Words.\n")
    world.write("CLAUDE.md", "- Please follow @naming.md for names\n")
    decision = reword("A1", "Please follow", "Follow the names")
    assert "must keep @naming.md" in world.refused(*proposal(world, decision))


def test_a_move_takes_whole_items_and_leaves_the_heading_of_what_stays(world):
    text = "## Test\n- reseed freely\n## Live\n- it has two\n  replicas\n- never reseed\n"
    move = {"id": "A3", "do": "move", "through": "A4", "quote": "Live", "title": "Live"}
    assert tidied(world, text, {**move, "rule": "it has two"}) == (
        "## Test\n- reseed freely\n## Live\n- [Live](live.md) — it has two\n- never reseed\n"
    )
    assert "- it has two\n  replicas" in world.read(world.memory / "live.md")


@pytest.mark.parametrize("added", ["  except on Fridays\n", "  - ask first\n\n  Or wait.\n"])
def test_retiring_takes_along_what_was_added_under_our_line(world, added):
    world.write(world.memory_md, ABOVE)
    world.ok("add", "rule", "Never push to main", "--promote")
    world.append(world.memory_md, added + "- Last\n")
    before = world.read(world.memory_md)
    said = world.ok("retire", world.json("status")["lessons"][0]["id"])
    assert world.read(world.memory_md) == ABOVE + "- Last\n"
    assert added.split("\n")[0].strip() in said
    world.ok("undo")
    assert world.read(world.memory_md) == before


def test_moving_a_lesson_leaves_no_child_under_another_item(world):
    world.write(world.memory_md, ABOVE)
    world.ok("add", "rule", "Never push to main", "--promote")
    world.append(world.memory_md, "  - except for docs\n")
    before = world.read(world.memory_md)
    said = world.ok("apply", "--global", world.json("status")["lessons"][0]["id"])
    assert world.read(world.memory_md) == before
    assert "so it stays" in said


def diff_of(before, after):
    return render_diff(edit_between("f", REWRITTEN, Document(before), after), before)


def test_a_diff_has_three_lines_of_context():
    before = "".join(f"{n}\n" for n in range(1, 12))
    assert diff_of(before, before.replace("6\n", "")) == (
        "--- f\n+++ f\n@@ -3,7 +3,6 @@\n 3\n 4\n 5\n-6\n 7\n 8\n 9"
    )


def test_context_inside_a_private_key_is_masked():
    key = "-----BEGIN PRIVATE KEY-----\n" + "QUJDREVGR0hJSktMTU5PUFFS\n" * 20
    before = f"{key}-----END PRIVATE KEY-----\n- a\n"
    assert "QUJD" not in diff_of(before, before + "- b\n")


def test_a_diff_applied_to_the_old_text_gives_the_new():
    chance = random.Random(1)
    for _ in range(300):
        old = chance.choices(["- a", "- ab", "", "b", "c"], k=chance.randrange(1, 40))
        new = [one for line in old for one in chance.choice([[line]] * 9 + [[], [line, "- x"]])]
        if new in (old, []):
            continue
        result, row = [], 0
        for line in diff_of(*("\n".join(one) + "\n" for one in (old, new))).split("\n")[2:]:
            if header := re.match(r"@@ -(\d+)", line):
                result, row = result + old[row : int(header[1]) - 1], int(header[1]) - 1
                continue
            assert line[0] == "+" or old[row] == line[1:]
            row += line[0] != "+"
            result += [line[1:]] * (line[0] != "-")
        assert result + old[row:] == new
