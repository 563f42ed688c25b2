"""Editors take no lock, so a file can change between the plan and the write."""

from promoter.store.history import History


def test_what_was_saved_just_before_the_write_stays_whole(world, monkeypatch):
    world.write(world.memory_md, "- mine\n")
    world.ok("add", "rule", "Never push to main")
    begin, runs, saved = History.begin, [], "- a longer line of my own\n- mine\n"

    def while_an_editor_saves(history, plan, project):
        runs.append(begin(history, plan, project))
        if len(runs) == 1:
            world.write(world.memory_md, saved)
        return runs[-1]

    monkeypatch.setattr(History, "begin", while_an_editor_saves)
    world.ok("apply", world.entries()[-1]["handle"])
    text = world.read(world.memory_md)
    assert saved in text and text.count("](") == 1
