"""Two machines give out the same dated id, and it still means one entry."""

import pytest

from tests.machines import settle

DECISION, RULE = "DEC-20260320-001", "RULE-20260320-001"


@pytest.mark.parametrize("order", [1, -1])
def test_a_decision_replaces_only_the_one_that_its_writer_saw(laptop, desktop, order):
    laptop.ok("add", "decision", "Keep SQLite")
    laptop.ok("add", "decision", "Move to Postgres", "--supersedes", DECISION)
    desktop.ok("add", "decision", "Deploy on Tuesdays")
    settle(*[laptop, desktop][::order])
    for primed in (laptop.ok("prime"), desktop.ok("prime")):
        assert "Tuesdays" in primed and "Postgres" in primed and "SQLite" not in primed


@pytest.mark.parametrize("order", [1, -1])
def test_a_rule_replaces_only_the_one_that_its_writer_saw(laptop, desktop, order):
    laptop.ok("add", "rule", "Install with npm")
    laptop.ok("add", "rule", "Install with pnpm", "--supersedes", RULE)
    desktop.ok("add", "rule", "Never push to main")
    settle(*[laptop, desktop][::order])
    laptop.ok("apply")
    assert sorted(laptop.lessons().values()) == ["Install with pnpm", "Never push to main"]


def test_an_id_that_fits_two_decisions_replaces_neither(laptop, desktop):
    laptop.ok("add", "decision", "Keep SQLite")
    desktop.ok("add", "decision", "Deploy on Tuesdays")
    settle(laptop, desktop)
    assert "ambiguous" in laptop.refused(
        "add", "decision", "Use Postgres", "--supersedes", DECISION
    )
    by_hand = f"\n## DEC-20260320-002 | status:new | Use Postgres\nSupersedes: {DECISION}\n"
    laptop.append(laptop.memory / "decisions.md", by_hand)
    primed = laptop.ok("prime")
    assert "SQLite" in primed and "Tuesdays" in primed
    assert primed.count("DEC-20260320-002 replaces this or another") == 2


def test_a_replaced_decision_that_is_edited_stays_replaced(world):
    world.ok("add", "decision", "Keep SQLite")
    world.ok("add", "decision", "Move to Postgres", "--supersedes", DECISION)
    world.replace(world.memory / "decisions.md", "Keep SQLite", "Keep SQLite for now")
    assert "SQLite" not in world.ok("prime")


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_handoffs_of_one_day_the_last_written_counts(laptop, desktop, order):
    laptop.ok("add", "handoff", "Port the invoices")
    desktop.ok("add", "handoff", "Test the refunds")
    settle(*[laptop, desktop][::order])
    for primed in (laptop.ok("prime"), desktop.ok("prime")):
        assert "refunds" in primed and "invoices" not in primed
