"""A rule file with `paths:` loads beside every lesson once Claude reads a matching file."""

import pytest

RULE_FILE = '---\npaths:\n  - "**/*.py"\n---\n- Use Python 3.10\n'


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("is_the_users", [False, True])
def test_an_entry_that_contradicts_it_is_held_back(world, is_the_users, ending):
    folder = world.home.config if is_the_users else world.root / ".claude"
    path = world.write(folder / "rules" / "python.md", RULE_FILE.replace("\n", ending))
    world.ok("add", "rule", "Use Python 3.12")
    world.ok("apply")
    (entry,) = world.entries()
    assert (entry["code"], world.lines()) == ("conflict", [])
    assert f'{path}:5: "Use Python 3.10"' in entry["reason"]
    assert "both load now" in world.ok("apply", entry["handle"])
    assert [one["code"] for one in world.json("status")["advice"]] == ["conflict"]


def test_it_does_not_stand_in_for_a_lesson_that_always_loads(world):
    world.write(".claude/rules/python.md", RULE_FILE)
    world.ok("add", "rule", "Use Python 3.10")
    world.ok("apply")
    assert (len(world.lines()), world.json("status")["advice"]) == (1, [])
