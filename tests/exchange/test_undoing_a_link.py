"""One `undo` takes back `sync --link`, and no machine loses memory by it."""

import json

import pytest

from tests.machines import Machine, settle

PUSH, LINT, TABS = "Never push to main", "Run the linter first", "Indent with tabs"


def rules(machine):
    return {rule for rule in (PUSH, LINT, TABS) if rule in "".join(machine.files().values())}


@pytest.fixture
def notes(laptop):
    notes = Machine(laptop.home, "notes")
    notes.learn(PUSH)
    notes.sync()
    return notes


@pytest.mark.parametrize("was_synced", [True, False])
@pytest.mark.parametrize("is_beside_it", [True, False])
def test_undo_parts_the_two_everywhere(laptop, desktop, notes, was_synced, is_beside_it):
    jottings = Machine((laptop if is_beside_it else desktop).home, "jottings")
    jottings.learn(LINT)
    if was_synced:
        jottings.sync()
    before = jottings.files()
    jottings.sync("--link", notes.json("status")["project_id"])
    notes.sync()
    assert rules(jottings) == rules(notes) == {PUSH, LINT}
    assert "has sent stays in the other one" in jottings.ok("undo")
    assert jottings.files() == before
    notes.learn(TABS)
    settle(jottings, notes)
    jottings.write(jottings.memory / "mine.md", "Only here\n")
    settle(jottings, notes)
    assert (rules(jottings), rules(notes)) == ({LINT}, {PUSH, LINT, TABS})
    assert "mine.md" not in notes.files()


def test_linking_again_at_once_deletes_nothing(desktop, notes):
    jottings, name = Machine(desktop.home, "jottings"), notes.json("status")["project_id"]
    jottings.learn(LINT)
    jottings.sync("--link", name)
    jottings.ok("undo")
    jottings.sync("--link", name)
    settle(jottings, notes)
    assert rules(jottings) == rules(notes) == {PUSH, LINT}


def test_another_clone_follows_the_link_and_its_undo(machines, laptop, desktop):
    blog = machines.clone(laptop.home, "blog", "blog")
    blog.learn(PUSH)
    blog.sync()
    away = machines.new("server", "wiki", connect=False)
    away.learn(LINT)
    away.sync("--remote", machines.remote, "--link", blog.json("status")["project_id"])
    clone = machines.clone(desktop.home, "wiki", "wiki")
    clone.sync()
    assert rules(clone) == {PUSH, LINT}
    away.ok("undo")
    away.sync("--remote", machines.remote)
    blog.learn(TABS)
    settle(blog, clone)
    assert (rules(clone), rules(blog)) == ({PUSH, LINT}, {PUSH, LINT, TABS})


def test_a_link_in_the_working_state_of_format_2_still_holds(machines, desktop, notes):
    jottings = Machine(desktop.home, "jottings")
    jottings.learn(LINT)
    own, other = (one.json("status")["project_id"] for one in (jottings, notes))
    path = jottings.state / "sync" / "state.json"
    saved = {"remote": str(machines.remote), "links": {own: other}, "left_out": []}
    path.write_text(json.dumps({**json.loads(path.read_text()), **saved}))
    path.with_name("settings.json").unlink()
    settle(jottings, notes)
    assert rules(jottings) == rules(notes) == {PUSH, LINT}


def test_a_first_address_that_failed_is_not_remembered(machines):
    machine = machines.new("laptop", connect=False)
    machine.refused("sync", "--remote", str(machines.folder / "missing.git"))
    assert "no repository yet" in machine.refused("sync")
