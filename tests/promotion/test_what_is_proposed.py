import pytest

from tests.entries import learning
from tests.world import World


def with_the_lesson(home, name, origin):
    project = World(home, name)
    project.commit()
    project.git("remote", "add", "origin", origin)
    project.write(project.learnings, learning())
    project.ok("apply")
    return project


@pytest.mark.parametrize(
    ("origin", "proposals"),
    [
        ("https://example.com/a/b.git", 0),
        ("ssh://git@example.com:2222/a/b/", 0),
        ("https://example.com/a/c.git", 1),
    ],
)
def test_clones_are_one_repository_however_they_are_reached(home, origin, proposals):
    with_the_lesson(home, "one", "git@example.com:a/b.git")
    other = with_the_lesson(home, "two", origin)
    assert len(other.json("status", "--all")["proposals"]) == proposals


def test_a_team_line_in_a_projects_claude_md_is_not_global(home, world):
    world.settings("team_file: CLAUDE.md")
    for name in ("one", "two"):
        with_the_lesson(home, name, f"https://example.com/a/{name}")
    world.write(world.learnings, learning())
    world.ok("apply", "--team", "LEARN-20260301-001")
    assert len(world.lines("CLAUDE.md")) == 1
    assert len(world.json("status", "--all")["proposals"]) == 1
