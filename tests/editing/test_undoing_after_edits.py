import json

import pytest

from tests.editing.test_nothing_is_lost import land
from tests.entries import error
from tests.world import World

ID = "ERR-20260301-001"
ENTRY = error(1, "Build hangs", "stale lock", "delete build.lock")


def test_the_line_of_a_relinked_note_goes_with_it(world, home):
    old = World(home, "old")
    old.write(old.errors, ENTRY)
    old.ok("apply")
    old.root.rename(old.root.with_name("away"))
    world.ok("relink", old.root)
    world.append(world.memory_md, "- Mine\n")
    world.ok("undo")
    assert (world.lines(), list(world.memory.glob("errors/*"))) == (["- Mine"], [])


@pytest.mark.parametrize("name", [[], [ID]])
@pytest.mark.parametrize("edited", ["journal", "note", "lesson"])
def test_no_empty_team_file_is_left(world, name, edited):
    world.write(world.errors, ENTRY)
    world.ok("apply", "--team", ID)
    (team_file,) = world.root.rglob("*.md")
    if edited == "lesson":
        world.ok("edit", ID, "--pin")
        name or world.ok("undo")
    path = next(world.memory.glob("errors/*")) if edited == "note" else world.errors
    world.append(path, "\nMy words\n" if edited == "note" else error(2, "Slow", "a scan", "index"))
    world.ok("undo", *name)
    assert not team_file.exists()


@pytest.mark.parametrize(
    ("before", "after", "later", "undone", "stays"),
    [
        ('{ "a":1 }', '{"a": 2}', None, '{ "a":1 }', False),
        ('{"a": 1}', '{"a": 2, "b": 2}', '{"a": 2, "b": 2, "c": 3}', {"a": 1, "c": 3}, False),
        (None, '{"a": [1]}', '{"a": [1], "b": null}', {"b": None}, False),
        ('{"a": 1, "b": 1}', '{"a": 2}', '{"a": 3}', {"a": 3, "b": 1}, True),
        ("[\n1\n]", "[\n1,\n2\n]", "[\n1,\n2,\n3\n]", "[\n1,\n2,\n3\n]", True),
        ('{"a": 1}', '{"a": 2}', '{"a": 2,', '{"a": 2,', True),
    ],
)
def test_json_is_taken_back_by_its_keys(world, before, after, later, undone, stays):
    path = world.state / "some.json"
    if before:
        world.write(path, before)
    land(world, lambda changes: changes.rewrite(str(path), after))
    if later:
        world.write(path, later)
    assert ("stays" in world.ok("undo")) == stays
    text = world.read(path)
    assert (text if isinstance(undone, str) else json.loads(text)) == undone
    assert not (world.state / "kept").exists()


def test_an_entry_is_taken_out_from_between_others(world):
    world.ok("add", "task", "Renew the certificate")
    alone = world.read(world.memory / "tasks.md")
    world.ok("add", "task", "Order the chairs")
    world.ok("add", "task", "Paint the hall")
    (second, third) = [one["id"] for one in world.json("log")["events"]][1:]
    world.ok("undo", second)
    world.ok("undo", third)
    assert world.read(world.memory / "tasks.md") == alone != ""
