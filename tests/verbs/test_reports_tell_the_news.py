"""What a run, a dry run and an undo say."""

import json
import re

import pytest

from tests.entries import distinct_errors, error, learning
from tests.talking import hear, say, twice


def ids_in(text):
    return set(re.findall(r"(?<![\w/-])(?:L-\w{8}|(?:ERR|LEARN)-\d+-\d+|[0-9a-f]{8})\b", text))


def test_a_dry_run_has_no_diff_and_ends_on_its_summary(world):
    world.write(world.errors, error())
    out = world.ok("apply", "--dry-run")
    assert "Would promote to MEMORY.md: 1 entries" in out
    assert "Would load in this project, from MEMORY.md:\n  Tests hang in CI: pass --run" in out
    assert "@@" not in out
    assert out.splitlines()[-1].startswith("1 lesson would load. Nothing was written.")
    assert "@@" in world.json("apply", "--dry-run")["diff"]


@pytest.mark.parametrize("words", [("plan",), ("apply", "--dry-run", "--diff")])
def test_a_diff_that_was_asked_for_is_fenced_and_comes_before_the_summary(world, words):
    world.write(world.memory_md, "```\nmake\n```\n")
    world.write(world.errors, error())
    diff, after = world.ok(*words).split("\n````diff\n")[1].split("\n````\n")
    assert "+- [Tests hang in CI]" in diff
    assert after.strip() == "1 lesson would load. Nothing was written."


@pytest.mark.parametrize(("typed", "has_diff"), [("--dry-run", False), ("--dry-run --diff", True)])
def test_the_request_for_a_diff_outlasts_the_agents_pages(world, typed, has_diff):
    say(world, "a", "03-02", "no, we use pnpm here")
    say(world, "b", "03-09", "you ran npm again")
    assert ("```diff" in hear(world, twice, typed)) == has_diff


def test_a_later_report_leaves_out_what_was_told_before(world):
    world.write(world.errors, error() + error(2, "Login fails", "", ""))
    assert "Login fails\n    ERR-20260301-002: no root cause" in world.ok("apply")
    world.append(world.errors, distinct_errors(1, start=3) + error(4, "Uploads stall", "", ""))
    out = world.ok("apply")
    assert "Job3 stalls" in out
    assert "Uploads stall" in out
    assert "1 earlier entry is still not promoted" in out
    assert not re.search("Tests hang|already promoted|Login fails", out)
    for whole in (world.read(world.state / "promotion_report.md"), world.ok("plan")):
        assert "already promoted" in whole
        assert "Login fails" in whole


def test_a_dry_run_uses_up_no_news(world):
    world.write(world.errors, error(2, "Login fails", "", ""))
    world.ok("apply", "--dry-run")
    assert "Login fails" in world.ok("apply")


def test_an_entry_that_is_named_gets_its_verdict_again(world):
    world.write(world.errors, error())
    world.ok("apply")
    assert "already promoted" in world.ok("apply", "ERR-20260301-001")


def test_a_long_run_fits_a_screen_and_has_no_bullets(world):
    lacking = "".join(error(n, f"Page{n} is blank", "", "") for n in range(40, 70))
    world.write(world.errors, distinct_errors(30) + lacking)
    out = world.ok("apply")
    assert len(out.splitlines()) <= 40
    assert "… and 22 more" in out
    assert not re.search(r"(?m)^\s*[-+*=] ", out)


def test_a_rule_has_the_one_id_that_status_gives_it(world):
    world.write(world.errors, error())
    assert ids_in(world.ok("apply")) == {world.json("status")["lessons"][0]["id"]}


def test_a_held_entry_has_one_id_and_its_hint_works(world):
    world.write("CLAUDE.md", "- Never use pnpm\n")
    world.write(world.learnings, learning(content="Always use pnpm", context="installing"))
    out = world.ok("apply")
    assert ids_in(out) == {"LEARN-20260301-001"}
    world.ok(*re.search(r"promote-memory (apply \S+)", out)[1].split())
    assert len(world.lines()) == 1


def test_entries_that_share_an_id_go_by_their_handles(world):
    world.write(world.errors, error(1, "Login fails", "", "") + error(1, "Uploads stall", "", ""))
    assert ids_in(world.ok("apply")) == {entry["handle"] for entry in world.entries()}


@pytest.fixture
def lesson(world):
    world.write(world.errors, distinct_errors(2))
    return world.json("apply")["lessons"][0]


def test_undoing_a_lesson_says_so_in_a_sentence(world, lesson):
    said = f"Took back {lesson['id']}, which no longer loads: {lesson['text']}\n"
    assert world.ok("undo", lesson["id"]) == said
    assert "you undid this. To bring it back: promote-memory apply ERR-" in world.ok("plan")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("edit", "--rule", "wait"), "has its earlier wording again"),
        (("edit", "--pin"), "is no longer pinned"),
        (("retire",), "loads again"),
        (("guard", "--command", "npm"), "has no guard now"),
    ],
)
def test_undo_says_what_became_of_the_lesson(world, lesson, words, said):
    world.ok(words[0], lesson["id"], *words[1:])
    assert f"{lesson['id']} {said}: {lesson['text']}" in world.ok("undo")


def test_a_dry_undo_shows_its_diff_only_when_asked(world, lesson):
    assert "@@" not in world.ok("undo", "--dry-run")
    assert "```diff" in world.ok("undo", "--dry-run", "--diff")


def test_a_reworded_line_is_told_by_its_file_and_its_new_words(world):
    world.write("CLAUDE.md", "- Deploy from the release branch\n")
    world.write(world.claude_md, "- Please always write short commit subjects\n")
    reword = {"id": "A1", "do": "reword", "quote": "short commit", "rule": "Write short subjects"}
    plan = world.ok("tidy").split()[1]
    token = world.json("tidy", "--plan", plan, "--decisions", json.dumps([reword]))["token"]
    out = world.ok("tidy", "--accept", token)
    assert "~/.claude/CLAUDE.md:1 reworded: Write short subjects" in out
    assert "~/.claude/CLAUDE.md:1 has its earlier wording again." in world.ok("undo")
