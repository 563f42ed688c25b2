"""The guard that the inbox offers for a watched rule."""

import pytest

from tests.working import COMMIT, TEST_FIRST, TESTED, counts, denied, row_of, watched, work

NO_PUSH = ("--command", "git push")


def offers(world):
    return [item for item in world.json("inbox")["items"] if item["kind"] == "guard"]


def running(world):
    return [one["flags"] for one in world.json("status")["guards"] if one["running"]]


@pytest.fixture
def offer(world):
    watched(world)
    work(world, "a", "03-02", COMMIT * 2)
    work(world, "b", "03-12", COMMIT * 3 + TESTED)
    work(world, "c", "03-13", ["git commit -m last"])
    (item,) = offers(world)
    return item


def test_the_offer_has_the_counts_the_guard_and_its_replay_and_starts_nothing(world, offer):
    assert offer["evidence"][:4] == [
        "Followed 1 of 5 times; 0 of 2 before it was written.",
        "If you start the guard, it denies `git commit`, unless `pytest` came first.",
        "Replay: it would have interrupted Claude 4 times, in 2 conversations. The latest:",
        "  2026-03-13  Bash: git commit -m last",
    ]
    assert list(offer["actions"]) == ["keep", "remind", "unwatch", "drop", "later"]
    assert (world.json("status")["inbox"], running(world)) == ({"guard": 1}, [])


@pytest.mark.parametrize("calls", [COMMIT * 4, COMMIT * 2 + TESTED * 3, COMMIT * 3 + TESTED * 10])
def test_nothing_is_offered_on_few_occasions_or_few_breaches(world, calls):
    watched(world)
    work(world, "a", "03-02", COMMIT * 9)
    work(world, "b", "03-12", calls)
    assert offers(world) == []


def test_nothing_is_offered_where_guards_are_off(world, offer):
    world.settings("hooks: {guards: false}")
    assert offers(world) == []


@pytest.mark.parametrize(
    ("rule", "check", "mode", "interrupted"),
    [
        ("Run pytest first, unless only docs changed", TEST_FIRST, ["--remind"], "Claude 1 time,"),
        ("Never push without asking", NO_PUSH, ["--ask"], "you 5 times,"),
        ("Never push", NO_PUSH, [], "Claude 5 times,"),
    ],
)
def test_a_rule_with_exceptions_gets_a_milder_guard(world, rule, check, mode, interrupted):
    watched(world, rule, check)
    work(world, "a", "03-12", [*COMMIT, "git push"] * 5)
    (item,) = offers(world)
    assert interrupted in item["evidence"][2]
    world.ok("inbox", item["id"], "keep")
    assert [flag for flag in running(world)[0] if "=" not in flag] == mode


@pytest.mark.parametrize(("action", "mode"), [("keep", []), ("remind", ["--remind"])])
def test_the_guard_goes_on_with_the_watchs_counts(world, offer, action, mode):
    (world.memory.parent / "b.jsonl").unlink()
    world.ok("inbox", offer["id"], action)
    assert (running(world), offers(world)) == (
        [["--command=git commit", "--needs=pytest", *mode]],
        [],
    )
    work(world, "d", "03-21", [denied(*COMMIT), *TESTED * 2])
    assert row_of(world)["summary"].startswith("followed 3 of 7 times (2 unprompted, 1 after a")
    assert "Guard: `pytest` before `git commit`" in world.ok("status")


def test_a_rule_that_has_a_guard_is_offered_no_other(world, offer):
    world.ok("guard", row_of(world)["id"], "--ask")
    assert offers(world) == []


def test_a_wrong_watch_is_dropped_and_undo_brings_it_back(world, offer):
    lesson = row_of(world)["id"]
    world.ok("inbox", offer["id"], "unwatch")
    assert (world.json("status")["followed"], offers(world)) == ([], [])
    assert f"1 lesson is not counted, since you dropped the watch: {lesson}" in world.ok("status")
    world.ok("undo")
    assert (counts(world), offers(world)) == ((1, 5), [offer])


def test_a_dropped_offer_stays_away_until_the_breaches_have_doubled(world, offer):
    world.ok("inbox", offer["id"], "drop")
    for broken in range(5, 9):
        assert offers(world) == []
        work(world, "d", "03-14", COMMIT)
        assert counts(world) == (1, broken + 1)
    assert [item["id"] for item in offers(world)] == [offer["id"]]
