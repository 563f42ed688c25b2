"""Tidy changes, conflicts, repairs, drafted fixes, guards and arrivals are items of one list."""

import json

import pytest

from evals.rig.transcripts import bash_call
from tests.agent.test_tidy import CONFLICT, MERGE, REWORD, owner, propose  # noqa: F401
from tests.dead_links import DEAD
from tests.machines import Machines
from tests.talking import hear, say, taught_twice


def of_kind(world, kind):
    return [item for item in world.json("inbox")["items"] if item["kind"] == kind]


@pytest.fixture
def tidied(owner):  # noqa: F811
    owner.ok(*propose(owner, CONFLICT, MERGE, REWORD))
    return owner


def test_tidy_changes_are_taken_one_by_one_though_each_moves_the_lines(tidied):
    before = tidied.snapshot()
    (conflict,) = of_kind(tidied, "conflict")
    changes = of_kind(tidied, "tidy")
    holds = next(
        n for n, side in zip(("first", "second"), conflict["sides"]) if "asked" in side["text"]
    )
    tidied.ok("inbox", conflict["id"], holds)
    for change in changes:
        tidied.ok("inbox", change["id"], "keep")
    assert tidied.lines() == ["- [Deploys](deploys.md) — deploy from `main`"]
    for _ in range(3):
        tidied.ok("undo")
    assert tidied.snapshot() == before


def test_a_change_to_a_line_that_was_edited_since_is_refused(tidied):
    reword = of_kind(tidied, "tidy")[-1]
    tidied.replace(tidied.memory_md, "and nothing else", "and release branches")
    assert "has changed since it was shown" in tidied.refused("inbox", reword["id"], "keep")
    assert "release branches" in tidied.read(tidied.memory_md)


def test_a_line_that_moved_under_another_heading_is_another_line(tidied):
    reword = of_kind(tidied, "tidy")[-1]
    tidied.replace(tidied.memory_md, "- [Deploys]", "\n## Staging only\n\n- [Deploys]")
    assert "has changed since it was shown" in tidied.refused("inbox", reword["id"], "keep")


def test_a_move_is_refused_if_a_later_line_of_it_was_edited(owner):  # noqa: F811
    owner.append(owner.memory_md, "Billing runs in three stages.\n\nEach retries twice.\n")
    move = {"id": "B4", "do": "move", "quote": "Billing runs in", "through": "B6"}
    owner.ok(*propose(owner, {**move, "title": "Billing", "rule": "its stages"}))
    (item,) = of_kind(owner, "tidy")
    owner.replace(owner.memory_md, "Each retries twice.", "Never bill on a Sunday.")
    before = owner.snapshot()
    assert "has changed since it was shown" in owner.refused("inbox", item["id"], "keep")
    assert (owner.snapshot(), of_kind(owner, "tidy")) == (before, [])


def test_a_number_is_refused_if_the_same_item_now_has_another_reason(owner):  # noqa: F811
    retire = {"id": "B1", "do": "retire", "quote": "push after every"}
    owner.ok(*propose(owner, {**retire, "reason": "It is out of date."}))
    (listed,) = of_kind(owner, "tidy")
    owner.ok(*propose(owner, {**retire, "reason": "A hook does it now."}))
    assert "has changed since it was shown" in owner.refused("inbox", "1", "keep")
    assert "push after every" in owner.read(owner.memory_md)
    assert [item["id"] for item in of_kind(owner, "tidy")] == [listed["id"]]


def test_a_number_is_refused_if_other_words_were_proposed_since(owner):  # noqa: F811
    owner.ok(*propose(owner, REWORD))
    assert len(of_kind(owner, "tidy")) == 1
    owner.ok(*propose(owner, {**REWORD, "rule": "Deploy only from `main`."}))
    assert "has changed since it was shown" in owner.refused("inbox", "1", "keep")


def test_what_was_left_is_not_proposed_again(tidied):
    tidied.ok("inbox", of_kind(tidied, "tidy")[-1]["id"], "drop")
    assert tidied.json(*propose(tidied, REWORD))["proposals"] == []


def test_what_the_released_command_settled_waits_no_more(tidied):
    tidied.ok(
        "tidy", "--accept", tidied.json(*propose(tidied, MERGE, REWORD))["token"], "--only", "1"
    )
    assert of_kind(tidied, "tidy") == []


@pytest.mark.parametrize("action", ["keep", "drop"])
def test_a_repair_is_made_or_left_for_status_too(world, action):
    world.write(world.memory_md, f"- Mine\n{DEAD}")
    (item,) = of_kind(world, "repair")
    assert " - Mine\n-" in item["diffs"]["keep"]
    world.ok("inbox", item["id"], action)
    assert (DEAD in world.read(world.memory_md)) is (action == "drop")
    assert (of_kind(world, "repair"), world.json("repair")["messages"]) == (
        [],
        ["Nothing to repair."],
    )


def test_a_drafted_fix_loads_once_it_is_kept(world):
    for conversation in "abc":
        facts = {"cwd": str(world.root), "timestamp": "2026-03-02T10:00:00Z"}
        failed = bash_call(
            conversation, "cargo build", "Exit code 1\nerror: linker `cc` not found", True, **facts
        )
        world.write(world.memory.parent / f"{conversation}.jsonl", failed)
    plan, cards, _ = world.brief()
    draft = {"title": "No linker", "cause": "No compiler is there.", "solution": "Install gcc."}
    decisions = json.dumps([{"id": cards[0]["id"], "do": "draft", **draft}])
    assert "Keeps failing: Install gcc." in world.ok(
        "apply", "--plan", plan, "--decisions", decisions
    )
    world.ok("inbox", "1", "keep")
    assert [line.split(" — ")[1] for line in world.lines()] == ["Install gcc."]
    assert of_kind(world, "fix") == []


def test_a_proposed_guard_starts_only_when_it_is_kept(world):
    taught_twice(world)
    say(world.on("2026-04-02"), "c", "04-01", "npm once more?")
    again = {"do": "again", "quote": "npm once more"}
    page = hear(world, lambda n: [{"id": n("more"), "of": n("Use pnpm"), **again}], goes_on=True)
    (lesson,) = world.json("status")["lessons"]
    decisions = json.dumps([{"id": lesson["id"], "do": "guard", "guard": {"command": ["npm"]}}])
    world.ok("apply", "--plan", page.split()[1], "--page", 2, "--decisions", decisions)
    call = {"tool_name": "Bash", "tool_input": {"command": "npm install"}, "session_id": "d"}
    assert world.hook("guard", **call) == {}
    world.ok("inbox", of_kind(world, "guard")[0]["id"], "guard")
    assert world.hook("guard", **call)["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert of_kind(world, "guard") == []


def test_a_global_lesson_from_another_machine_waits_for_a_yes(home):
    machines = Machines(home.path / "tmp", home)
    laptop, desk = machines.new("laptop"), machines.new("desk")
    laptop.learn("Never push to main", "--global")
    laptop.sync()
    desk.sync()
    (item,) = of_kind(desk, "arrival")
    desk.ok("inbox", item["id"], "keep", "--dry-run")
    assert "Never push" not in desk.read(desk.claude_md)
    desk.ok("inbox", item["id"], "keep")
    assert ("Never push to main" in desk.read(desk.claude_md), of_kind(desk, "arrival")) == (
        True,
        [],
    )
