from promoter.store import history

RULE = "RULE-20260320-001"


def test_old_rewordings_go_and_the_rest_can_still_be_undone(world, monkeypatch):
    monkeypatch.setattr(history, "RECENT_RUNS", 3)
    world.ok("add", "rule", "Use pnpm, not npm", "--promote")
    for number in range(8):
        world.ok("edit", RULE, "--rule", f"Use pnpm {number}")
    actions = [event["action"] for event in world.json("log")["events"]]
    assert actions == ["recorded", "promoted", *["reworded"] * 3]
    world.ok("undo")
    assert "Use pnpm 6" in world.lines()[0]
