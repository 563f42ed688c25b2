"""One run goes through every page, and lands as one plan."""

import json
import re

import pytest

from tests.entries import distinct_errors, error, learning
from tests.world import World

HANG = error(
    1,
    "The seed script hangs",
    "the dev server holds a lock",
    "stop the dev server",
    status="pending",
)
AGAIN = error(
    2, "make seed never returns", "the running dev server locks the database", "", status="pending"
)


def cards_in(text):
    return [json.loads(line) for line in text.split("\n") if line.startswith("{")]


def answer(world, plan, decisions, *more):
    return world.ok("apply", "--plan", plan, "--decisions", json.dumps(decisions), *more)


def promote_all(text):
    return [{"id": card["id"], "do": "promote"} for card in cards_in(text) if "kind" in card]


def test_sixty_five_candidates_take_one_run_one_report_and_one_undo(world):
    world.settings("memory_lessons: 100")
    world.write(world.errors, distinct_errors(65))
    before = world.snapshot()
    plan, _, text = world.brief()
    while page := re.search(r"PAGE (\d) OF 4", text):
        assert world.snapshot() == before
        text = answer(world, plan, promote_all(text), "--page", page[1])
    assert "MEMORY.md: 65 entries" in text
    world.ok("undo")
    assert (world.lines(), world.read(world.errors)) == ([], distinct_errors(65))


def test_an_answer_without_a_page_ends_the_run(world):
    world.write(world.errors, distinct_errors(25))
    plan, _, text = world.brief()
    assert "Waiting for the next run: 5 entries" in answer(world, plan, promote_all(text))


def test_a_run_that_stopped_early_goes_on_or_lands_what_it_has(world):
    world.write(world.errors, distinct_errors(45))
    plan, _, text = world.brief()
    assert "Answer page 1" in world.refused(
        "apply", "--plan", plan, "--page", 2, "--decisions", "[]"
    )
    second = answer(world, plan, promote_all(text), "--page", 1)
    assert world.brief()[2] == second
    assert "Waiting for the next run: 25 entries" in world.ok("apply", "--plan", plan)
    assert len(world.lines()) == 20


def test_a_candidate_merges_into_one_promoted_on_an_earlier_page(world):
    world.write(world.errors, distinct_errors(21))
    plan, _, text = world.brief()
    first = promote_all(text)
    first[0]["rule"] = "Restart the worker first."
    last, host = cards_in(answer(world, plan, first, "--page", 1))
    answer(world, plan, [{"id": last["id"], "do": "merge", "into": host["id"]}], "--page", 2)
    assert (len(world.lines()), set(world.codes())) == (20, {"closed"})


@pytest.mark.parametrize(
    ("journal", "text"),
    [
        ("errors", HANG + AGAIN),
        (
            "learnings",
            learning(1, "Stop the dev server before seeding", status="draft", day="20260319")
            + learning(2, "Never seed while the dev server runs", status="draft", day="20260320"),
        ),
    ],
)
def test_open_entries_that_repeat_each_other_reach_the_agent_and_qualify(world, journal, text):
    world.write(getattr(world, journal), text)
    assert "qualified" not in world.codes()
    plan, (a, b), _ = world.brief()
    alone = json.dumps([{"id": a["id"], "do": "promote"}])
    assert "no candidate" in world.refused("apply", "--plan", plan, "--decisions", alone)
    answer(world, plan, [*json.loads(alone), {"id": b["id"], "do": "merge", "into": a["id"]}])
    assert (len(world.lines()), world.codes()) == (1, ["closed", "closed"])


def test_look_alikes_that_the_agent_kept_apart_come_again_only_beside_a_new_one(world):
    world.write(world.errors, HANG + AGAIN)
    answer(world, world.brief()[0], [])
    assert world.brief()[2].startswith("REPORT")
    assert "held" not in world.codes()
    world.append(world.errors, error(3, "Seeding is stuck", "the dev server has a lock", ""))
    assert len(world.brief()[1]) == 3


def test_a_held_error_is_said_to_be_handed_back_and_is(world):
    world.write(world.errors, error(error="KeyError: 'APP_DSN'", fix="export APP_DSN"))
    plan, (card,), _ = world.brief()
    assert "still shown its fix" in answer(
        world, plan, [{"id": card["id"], "do": "hold", "reason": "rare"}]
    )
    assert "export APP_DSN" in world.fail("a", "KeyError: 'APP_DSN'")


def test_the_plan_of_a_brief_takes_no_other_ids(world):
    world.write(world.errors, distinct_errors(2))
    assert "other entries" in world.refused("apply", "--plan", world.brief()[0], "ERR-20260301-001")
    assert world.lines() == []


def test_what_was_made_for_one_project_is_refused_for_another(world, home):
    other = World(home, "other")
    world.write(world.errors, distinct_errors(2))
    assert "belongs to" in other.refused("apply", "--plan", world.brief()[0])
    assert "belongs to" in other.refused("add", stdin=f"PROJECT: {world.root}\nTASK: Ship it")
    world.ok("apply")
    plan = world.ok("tidy").split()[1]
    retire = [{"id": world.json("status")["lessons"][0]["id"], "do": "retire", "reason": "gone"}]
    token = world.json("tidy", "--plan", plan, "--decisions", json.dumps(retire))["token"]
    assert "belongs to" in other.refused("tidy", "--accept", token)
    assert len(world.lines()) == 2


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("help", "Use: /promote-memory"),
        ("search watcher", "ERR-20260301-001 (error, new)"),
        ("retire ERR-20260301-001", "Closed ERR-20260301-001"),
        ("token add ci", "in a terminal of your own: promote-memory token add ci"),
        ("undo --dry-run", "Nothing to undo"),
    ],
)
def test_a_verb_after_the_slash_command_runs_or_shows_how(world, typed, said):
    world.write(world.errors, error())
    assert said in world.brief(typed)[2]


def test_a_review_that_changes_nothing_does_not_claim_to_write_nothing(world):
    world.write(world.errors, error())
    world.ok("apply")
    said = world.ok("tidy", "--plan", world.ok("tidy").split()[1], "--decisions", "[]")
    assert "The log notes" in said
    assert "nothing was written" not in said
    assert world.json("log")["events"][-1]["action"] == "reviewed"
