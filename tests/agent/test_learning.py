"""/promote-memory learns from what the user typed."""

import json
import re

import pytest

from tests.entries import error
from tests.talking import PNPM, about, hear, say, taught_twice, twice

LINE = "- [Installing packages](learnings/rule_20260320_001.md) — Use pnpm, not npm."
YARN = {
    "do": "rule",
    "title": "Packages",
    "rule": "Use yarn from now on.",
    "quote": "moved to yarn",
}


def once(name):
    return [{"id": name("we use pnpm"), "quote": "we use pnpm", **PNPM}]


def rules(world):
    return world.read(world.memory / "rules.md")


def test_a_rule_said_in_two_conversations_is_filed_with_its_quotations_and_promoted(world):
    assert "Read all 2 new messages." in taught_twice(world)
    assert world.lines() == [LINE]
    assert re.search(
        r'2026-03-02 23:00: "we use pnpm"\n.*2026-03-09 23:00: "npm again"', rules(world)
    )
    assert world.brief()[2].startswith("REPORT")


@pytest.mark.parametrize("typed", ["--dry-run", ""])
def test_a_dry_run_and_undo_cover_all_of_it(world, typed):
    say(world, "a", "03-02", "no, we use pnpm here")
    say(world, "b", "03-09", "you ran npm again")
    before = world.snapshot()
    assert "Use pnpm, not npm." in hear(world, twice, typed)
    if not typed:
        world.ok("undo")
    assert world.snapshot() == before
    assert len(world.json("scan")["messages"]) == 2
    if not typed:
        assert len(world.brief()[1]) == 2


def test_twice_in_one_conversation_is_once_and_age_does_not_qualify_it(world):
    say(world, "a", "03-02", "no, we use pnpm here", "you ran npm again")
    assert "1. Said once: Use pnpm" in hear(world, twice)
    assert "status:heard" in rules(world)
    report = world.on("2027-03-20").brief()[2]
    assert (world.codes(), world.lines(), "pnpm" in report) == (["heard"], [], False)


def test_a_new_message_is_matched_to_a_rule_heard_before(world):
    say(world, "a", "03-02", "no, we use pnpm here")
    hear(world, once)
    say(world, "b", "03-09", "you ran npm again")
    assert "we use pnpm here" not in world.brief()[2]
    hear(
        world,
        lambda n: [{"id": n("again"), "do": "again", "of": n("Use pnpm"), "quote": "npm again"}],
    )
    assert (world.lines(), world.codes()) == ([LINE], ["closed"])
    assert '"npm again"' in rules(world)


@pytest.mark.parametrize(("numbers", "count"), [("", 2), ("2", 1), ("1, 2", 2)])
def test_one_command_accepts_all_or_some(world, numbers, count):
    say(world, "a", "03-02", "keep subjects short", "no, we use pnpm here")
    short = {"do": "rule", "title": "Commits", "rule": "Keep subjects short.", "quote": "short"}
    report = hear(world, lambda name: [*once(name), {"id": name("subjects"), **short}])
    assert "2. Said once: Keep subjects short." in report
    offer = re.search(r"/promote-memory (accept \w+)", report)[1]
    assert "Promoted: Commits: Keep subjects short." in world.brief(f"{offer} {numbers}")[2]
    assert len(world.lines()) == count


def test_nothing_goes_global_on_this_evidence_alone(world):
    say(world, "a", "03-02", "we use pnpm in all projects")
    say(world, "b", "03-09", "you ran npm again")
    general = {"rule": "Use pnpm in all projects.", "title": "all projects"}
    report = hear(world, lambda name: [{**twice(name)[0], **general}, twice(name)[1]])
    assert (len(world.lines()), world.claude_md.exists(), "--global" in report) == (1, False, True)


@pytest.mark.parametrize(("day", "lines"), [("03-15", []), ("03-05", [LINE])])
def test_the_later_of_two_opposite_rules_wins_over_a_lesson(world, day, lines):
    taught_twice(world)
    say(world, "c", day, "we moved to yarn")
    report = hear(world, lambda name: [{"id": name("yarn"), **YARN, "reverses": name("Use pnpm")}])
    assert (world.lines(), "yarn" in rules(world)) == (lines, not lines)
    assert "you later said otherwise" in report


def test_a_reversal_in_the_same_run_wins_and_one_of_a_heard_rule_closes_it(world):
    say(world, "a", "03-02", "no, we use pnpm here")
    say(world, "b", "03-09", "you ran npm again")
    say(world, "c", "03-15", "we moved to yarn")
    hear(world, lambda n: [*twice(n), {"id": n("yarn"), **YARN, "reverses": n("we use pnpm")}])
    assert (world.lines(), "pnpm" in rules(world)) == ([], False)
    say(world, "d", "03-16", "after all we use pnpm")
    hear(world, lambda name: [{**once(name)[0], "reverses": name("Use yarn")}])
    assert world.codes() == ["closed", "heard"]


def test_a_reversal_never_takes_a_pinned_lesson_away(world):
    taught_twice(world)
    world.ok("edit", "RULE-20260320-001", "--pin")
    say(world, "c", "03-15", "we moved to yarn")
    report = hear(world, lambda name: [{"id": name("yarn"), **YARN, "reverses": name("Use pnpm")}])
    assert (world.lines(), "promote-memory retire L-" in report) == ([LINE], True)


@pytest.mark.parametrize(("day", "count"), [("03-21", 1), ("03-10", 0)])
def test_saying_a_lesson_again_counts_only_since_it_loads(world, day, count):
    taught_twice(world)
    say(world, "c", day, "PNPM, please")
    hear(world, lambda n: [{"id": n("PNPM"), "do": "again", "of": n("Use pnpm"), "quote": "PNPM"}])
    assert [one["said_again"] for one in world.json("status")["lessons"]] == [count]
    assert ("said again in 1 conversation" in world.ok("status", "--check")) == bool(count)
    assert rules(world).count("## RULE") == 1


def test_saying_a_line_of_your_own_again_is_counted_against_it(world):
    path = world.write("CLAUDE.md", "# Shop\n- Install with pnpm\n")
    say(world, "a", "03-02", "you ran npm again")
    hear(
        world,
        lambda n: [{"id": n("again"), "do": "again", "of": n("Install"), "quote": "npm again"}],
    )
    (advice,) = world.json("status")["advice"]
    assert (advice["code"], advice["file"], advice["line"]) == ("said_again", str(path), 2)
    assert (rules(world), world.lines()) == ("", [])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"quote": "we always use pnpm"}, "word for word"),
        ({"quote": "We use pnpm"}, "word for word"),
        ({"rule": "Run `pnpm add --frozen`."}, "its evidence does not"),
        ({"reverses": "m9"}, "another rule"),
    ],
)
def test_a_quotation_is_checked_word_for_word(world, change, complaint):
    say(world, "a", "03-02", "no, we use pnpm here")
    decisions = json.dumps([{"id": "m1", "quote": "we use pnpm", **PNPM, **change}])
    assert complaint in world.refused("apply", "--plan", world.brief()[0], "--decisions", decisions)


def test_a_run_reads_the_journal_first_then_200_messages_and_says_how_many_wait(world):
    world.write(world.errors, error())
    for n in range(23):
        say(world, f"c{n}", "03-02", *(f"task {n} step {i} {'and so on ' * 30}" for i in range(10)))
    plan, (candidate,), text = world.brief()
    answer, shown = json.dumps([{"id": candidate["id"], "do": "promote"}]), 0
    while page := re.search(r"PAGE (\d+) OF", text):
        assert len(text) < 29_000
        shown += text.count('"on"')
        text = world.ok("apply", "--plan", plan, "--page", page[1], "--decisions", answer)
        answer = "[]"
    assert (shown, len(world.lines())) == (200, 1)
    assert "Read 200 of your messages; 30 wait for the next run" in text
    assert world.brief()[2].count('"on"') == 30


def test_secrets_are_masked_and_no_message_is_kept(world, home):
    secret = "ghp_" + "a1" * 15
    say(world, "a", "03-02", f"we use pnpm with {secret}", "my flamingo is ill")
    assert secret not in world.brief()[2]
    hear(world, lambda name: [{**once(name)[0], "quote": "we use pnpm with [redacted]"}])
    cache = home.path.joinpath(home.environment["XDG_CACHE_HOME"], "promote-memory")
    kept = [
        p
        for top in (world.state, world.memory, cache)
        for p in top.rglob("*")
        if "packages" not in str(p)
    ]
    data = b"".join(path.read_bytes() for path in kept if path.is_file())
    assert (b"we use pnpm" in data, secret.encode() in data, b"flamingo" in data) == (
        True,
        False,
        False,
    )


def test_a_setting_turns_it_off(world):
    say(world, "a", "03-02", "no, we use pnpm here")
    assert about(world.brief()[1], "pnpm")
    world.settings("learn_from_conversations: false")
    assert world.brief()[2].startswith("REPORT\nNo journal found")


def test_the_demo_shows_a_correction_becoming_a_rule(world):
    assert "— Use pnpm, not npm." in world.json("demo")["files"]["MEMORY.md"]
    assert not world.home.config.exists()


def test_a_rule_against_a_line_of_your_own_keeps_its_quotations_and_is_only_offered(world):
    world.write("CLAUDE.md", "- Always use npm\n")
    say(world, "a", "03-02", "no, we use pnpm here")
    say(world, "b", "03-09", "you ran npm again")
    report = hear(world, lambda n: [{**twice(n)[0], "reverses": n("Always")}, twice(n)[1]])
    assert "1. What you said contradicts an existing rule: Use pnpm" in report
    assert re.search(r'"we use pnpm" / .*"npm again"', rules(world))
    world.ok("apply")
    assert (world.lines(), world.codes()) == ([], ["heard"])


def test_accept_with_no_id_lists_what_waits(world):
    say(world, "a", "03-02", "no, we use pnpm here")
    hear(world, once)
    assert "To decide: /promote-memory inbox 1 keep" in world.brief("accept")[2]


def test_a_repeat_in_the_same_conversation_still_dates_the_rule(world):
    say(world, "a", "03-02", "no, we use pnpm here")
    hear(world, once)
    say(world, "a", "03-12", "you ran npm again")
    hear(
        world, lambda n: [{"id": n("again"), "do": "again", "of": n("Use pnpm"), "quote": "again"}]
    )
    say(world, "b", "03-05", "we moved to yarn")
    hear(world, lambda name: [{"id": name("yarn"), **YARN, "reverses": name("Use pnpm")}])
    assert (world.codes(), "yarn" in rules(world)) == (["heard"], False)
