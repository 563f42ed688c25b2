"""A rule that was said once waits in the inbox, and one action finishes the job."""

import pytest

from promoter.hosts.claude_code import settings
from tests.talking import PNPM, hear, say

SHORT = {"do": "rule", "title": "Commits", "rule": "Keep subjects short.", "quote": "short"}


def pnpm(name, **more):
    return {"id": name("we use"), "quote": "we use pnpm", **PNPM, **more}


def items(world, *flags):
    return world.json("inbox", *flags)["items"]


def texts(world, *flags):
    return [item["text"] for item in items(world, *flags)]


def say_it_again(world):
    say(world, "b", "03-09", "you ran npm again")
    again = {"do": "again", "quote": "npm again"}
    hear(world, lambda name: [{"id": name("again"), "of": name("Use pnpm"), **again}])


@pytest.fixture
def heard(world):
    say(world, "a", "03-02", "keep subjects short", "no, we use pnpm here")
    hear(world, lambda name: [pnpm(name), {"id": name("subjects"), **SHORT}])
    assert texts(world) == ["Use pnpm, not npm.", "Keep subjects short."]
    return world


def test_an_item_has_the_users_words_and_the_actions_that_fit(heard):
    first = items(heard)[0]
    assert (first["kind"], first["where"]) == ("rule", "MEMORY.md (this project)")
    assert first["evidence"] == ['You said, 2026-03-02 23:01: "we use pnpm"']
    assert first["actions"] == ["keep", "reword", "global", "team", "drop", "later"]


@pytest.mark.parametrize(
    ("action", "file"), [("keep", "memory"), ("global", "user"), ("team", "team")]
)
def test_keeping_makes_it_load_and_undo_brings_the_item_back(heard, action, file):
    heard.commit()
    before = heard.snapshot()
    heard.ok("inbox", items(heard)[0]["id"], action)
    (lesson,) = heard.json("status")["lessons"]
    assert (lesson["text"], lesson["loaded"]) == ("Installing packages: Use pnpm, not npm.", True)
    assert ("Use pnpm" in heard.read(heard.memory_md)) is (file == "memory")
    assert ("Use pnpm" in heard.read(heard.claude_md)) is (file == "user")
    assert texts(heard) == ["Keep subjects short."]
    heard.ok("undo")
    assert (heard.snapshot(), len(items(heard))) == (before, 2)
    heard.ok("inbox", "1", "keep")
    assert len(heard.lines()) == 1


def test_numbers_stay_those_of_the_last_listing(heard):
    heard.ok("inbox", "1", "drop")
    heard.ok("inbox", "2", "reword", "--rule", "Subjects have at most 50 characters.")
    assert [line.split(" — ")[1] for line in heard.lines()] == [
        "Subjects have at most 50 characters."
    ]
    assert "decided already" in heard.refused("inbox", "1", "keep")
    assert "no number 3" in heard.refused("inbox", "3", "keep")


def test_accept_takes_the_numbers_alone(heard):
    assert heard.brief("accept 1 2")[2].count("Kept in MEMORY.md") == 2


def test_a_dry_run_writes_nothing(heard):
    before = heard.snapshot()
    assert "+- [Installing packages]" in heard.json("inbox", "1", "keep", "--dry-run")["diff"]
    assert (heard.snapshot(), len(items(heard))) == (before, 2)


def test_what_was_dropped_comes_back_when_it_is_said_again_and_is_not_promoted(heard):
    heard.ok("inbox", "1", "drop")
    assert texts(heard) == ["Keep subjects short."]
    say_it_again(heard)
    heard.ok("apply")
    assert (heard.lines(), len(items(heard)[0]["evidence"])) == ([], 2)


def test_an_item_whose_evidence_changed_since_the_listing_is_refused(heard):
    heard.replace(heard.memory / "rules.md", '"we use pnpm"', '"we use yarn"')
    assert "has changed since it was shown" in heard.refused("inbox", "1", "keep")
    assert heard.lines() == []


def test_what_was_put_off_comes_back_after_a_week(heard):
    heard.on("2026-03-20").ok("inbox", "1", "later")
    assert len(items(heard.on("2026-03-26"))) == 1
    assert [item["is_postponed"] for item in items(heard, "--all")] == [True, False]
    assert len(items(heard.on("2026-03-27"))) == 2


def test_what_would_not_load_is_refused_and_still_waits(heard):
    heard.write(heard.memory_md, "".join(f"- Line {n} of mine\n" for n in range(200)))
    before = heard.snapshot()
    assert "would not load" in heard.refused("inbox", "1", "keep")
    assert heard.snapshot() == before
    assert "Use pnpm, not npm." in texts(heard)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("1", "first"), "It takes: keep, reword"),
        (("1", "reword"), "needs the new words"),
        (("1", "reword", "--rule", "x" * 301), "too long"),
        (("r-000000", "keep"), "is gone"),
    ],
)
def test_a_wrong_action_says_what_would_work(heard, words, said):
    result = heard.run("inbox", *words)
    assert result.status and said in result.err
    assert heard.lines() == []


@pytest.mark.parametrize("wider", ["global", "team"])
def test_a_wider_target_is_only_suggested(world, wider):
    world.commit()
    say(world, "a", "03-02", "no, we use pnpm here")
    hear(world, lambda name: [pnpm(name, **{wider: True})])
    assert items(world)[0]["suggested"] == wider
    say_it_again(world)
    (item,) = items(world)
    assert (item["kind"], len(world.lines())) == (wider, 1)
    world.ok("inbox", "1", "keep")
    assert ([one["target"] for one in world.json("status")["lessons"]], items(world)) == (
        [wider],
        [],
    )


@pytest.mark.parametrize(("side", "lines"), [("first", 1), ("second", 0)])
def test_a_rule_against_the_users_own_line_shows_both_sides(world, side, lines):
    world.write("CLAUDE.md", "# Tools\n\n- Always use npm\n- Lint first\n")
    say(world, "a", "03-02", "no, we use pnpm here")
    hear(world, lambda name: [pnpm(name, reverses=name("Always"))])
    (item,) = items(world)
    assert [one["place"] for one in item["sides"]] == ["what you said", "./CLAUDE.md:3"]
    assert "-- Always use npm\n - Lint first" in item["diffs"]["first"]
    world.ok("inbox", "1", side)
    assert (len(world.lines()), items(world)) == (lines, [])
    assert ("Always use npm" in world.read("CLAUDE.md")) is (side == "second")


def test_no_action_is_offered_that_would_remove_an_administrators_line(world, monkeypatch):
    managed = world.write(world.home.path / "managed" / "CLAUDE.md", "- Always use npm\n")
    monkeypatch.setattr(settings, "MANAGED_DIR", str(managed.parent))
    say(world, "a", "03-02", "no, we use pnpm here")
    hear(world, lambda name: [pnpm(name, reverses=name("Always"))])
    (item,) = items(world)
    assert (item["kind"], list(item["actions"])) == ("conflict", ["second", "drop", "later"])
    assert "`first` is not an action" in world.run("inbox", "1", "first").err
    assert (world.read(managed), world.lines()) == ("- Always use npm\n", [])
