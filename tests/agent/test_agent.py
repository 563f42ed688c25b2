import json

import pytest

from tests.entries import distinct_errors, error, learning


def decide(world, plan, *decisions, more=()):
    return world.run("apply", "--plan", plan, "--decisions", json.dumps(decisions), *more)


def test_the_agent_words_merges_holds_and_suggests(world):
    world.write(
        world.errors,
        error() + error(2, "CI never finishes", fix="give --run") + distinct_errors(1, 3),
    )
    plan, (a, b, c), _ = world.brief()
    assert a["like"] == [b["id"]]

    report = decide(
        world,
        plan,
        {"id": a["id"], "do": "promote", "title": "In CI", "rule": "Pass `--run`.", "global": True},
        {"id": b["id"], "do": "merge", "into": a["id"]},
        {"id": c["id"], "do": "hold", "reason": "a one-off"},
    ).out

    assert world.lines() == ["- [In CI](errors/err_20260301_001.md) — Pass `--run`."]
    assert "MEMORY.md: 2 entries" in report
    assert "Held back: 1 entries" in report
    assert "--global" in report
    assert not world.claude_md.exists()
    assert world.brief()[2].startswith("REPORT")
    world.replace(world.errors, "worker3", "worker4")
    assert len([card for card in world.brief()[1] if "kind" in card]) == 1


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ("[{", "not valid JSON"),
        ("{}", "array"),
        ("[]", "no decision for"),
        ('[{"id": "other", "do": "promote"}]', "not an id in the brief"),
        ('[{"id": "ID", "do": "delete"}]', "must be one of"),
        ('[{"id": "ID", "do": "hold"}]', "needs the keys"),
        ('[{"id": "ID", "do": "promote", "target": "global"}]', "no others"),
        ('[{"id": "ID", "do": "promote"}, {"id": "ID", "do": "promote"}]', "twice"),
        ('[{"id": "ID", "do": "merge", "into": "ID"}]', "promoted candidate"),
        ('[{"id": "ID", "do": "promote", "rule": "Run `rm -rf build`"}]', "its evidence does not"),
        ('[{"id": "ID", "do": "promote", "rule": "' + "x" * 300 + '"}]', "the most is"),
    ],
)
def test_a_bad_answer_writes_nothing_and_says_how_to_retry(world, answer, complaint):
    world.write(world.errors, error())
    plan, (card,), _ = world.brief()
    before = world.snapshot()
    assert complaint in world.refused(
        "apply", "--plan", plan, "--decisions", answer.replace("ID", card["id"])
    )
    assert world.snapshot() == before


def test_the_agent_may_not_hold_an_entry_that_the_user_named(world):
    world.write(world.errors, error())
    plan, (card,), _ = world.brief("ERR-20260301-001")
    before = world.snapshot()
    hold = json.dumps([{"id": card["id"], "do": "hold", "reason": "a one-off"}])
    assert "must be promoted" in world.refused("apply", "--plan", plan, "--decisions", hold)
    assert world.snapshot() == before
    assert world.codes() == ["qualified"]


def test_a_stale_plan_is_refused(world):
    world.write(world.errors, error())
    plan, (card,), _ = world.brief()
    world.append(world.errors, distinct_errors(1, 2))
    assert "stale" in decide(world, plan, {"id": card["id"], "do": "promote"}).err
    assert world.lines() == []


def test_an_answer_cannot_widen_what_the_user_asked_for(world):
    world.write(world.learnings, learning())
    plan, (card,), _ = world.brief("--dry-run")
    promote = {"id": card["id"], "do": "promote"}
    assert decide(world, plan, promote, more=["--global", card["id"]]).status == 1
    assert "Dry run" in decide(world, plan, promote).out
    assert "Dry run" in world.ok("apply", "--plan", plan)
    assert world.lines() == world.lines(world.claude_md) == []


def test_the_brief_fits_the_host_whatever_the_entries_hold(world):
    long = "many different words about queues " * 60
    world.write(
        world.errors,
        "".join(
            error(n, f"Job{n} {long}", long, f"worker{n} {long}", error=long) for n in range(30)
        ),
    )
    world.write(world.claude_md, "".join(f"- rule {n} {long}\n" for n in range(60)))
    text = world.brief()[2]
    assert len(text) < 29_000
    assert text.endswith("END OF BRIEF\n")


def test_brief_exits_zero_on_bad_arguments_so_that_the_user_hears_of_it(world):
    assert "Use: /promote-memory" in world.brief("--nonsense")[2]
