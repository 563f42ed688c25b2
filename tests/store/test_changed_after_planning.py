"""Editors take no lock, so a file can change between the plan and the write."""

from promoter.store import gate


def test_what_was_written_after_planning_is_planned_around(world, monkeypatch):
    world.write(world.memory_md, "- mine\n")
    world.ok("add", "rule", "Never push to main")
    decide, plans = gate.decide, []

    def while_an_editor_saves(project, plan):
        if not plans:
            world.write(world.memory_md, "- a longer line of my own\n- mine\n")
        plans.append(plan)
        return decide(project, plan)

    monkeypatch.setattr(gate, "decide", while_an_editor_saves)
    world.ok("apply", world.entries()[-1]["handle"])
    assert len(plans) == 2
    text = world.read(world.memory_md)
    assert "- a longer line of my own\n- mine\n" in text and "Never push to main" in text
