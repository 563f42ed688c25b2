"""Stored records name their project by an id, and their fields by name."""

import json
import sqlite3

import pytest

from promoter import git
from tests.entries import error
from tests.world import World


def ids(world):
    with sqlite3.connect(world.state / "history.db") as history:
        return [project for (project,) in history.execute("SELECT project FROM runs")]


def clone_of(world, name, remote):
    world.home.must("git", "clone", "-q", world.root, world.root.parent / name)
    clone = World(world.home, name)
    clone.git("remote", "set-url", "origin", remote)
    return clone


def test_records_carry_the_projects_id_and_named_fields(world):
    world.write(world.errors, error())
    world.ok("plan")
    assert not world.state.exists()
    world.ok("apply")
    ((project_id, aliases),) = json.loads(world.read(world.state / "projects.json")).items()
    assert (ids(world), aliases["paths"]) == ([project_id], [str(world.root)])
    assert project_id in world.read(world.memory / "errors" / "err_20260301_001.md")
    with sqlite3.connect(world.state / "history.db") as history:
        event = json.loads(history.execute("SELECT event FROM events").fetchone()[0])
    assert event["after"]["sources"][0]["id"] == "ERR-20260301-001"


def test_only_the_same_remote_with_the_same_root_commit_is_the_same_project(world):
    world.commit()
    world.git("remote", "add", "origin", "git@example.com:a/b.git")
    second = clone_of(world, "second", "https://example.com/a/b")
    fork = clone_of(world, "fork", "https://example.com/other/b")
    unrelated = World(world.home, "unrelated")
    unrelated.write("file", "text")
    unrelated.commit()
    unrelated.git("remote", "add", "origin", "git@example.com:a/b.git")
    for one in (world, second, fork, unrelated):
        one.ok("add", "task", "Ship it")
    first, *others = ids(world)
    assert [other == first for other in others] == [True, False, False]


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:a/b.git",
        "ssh://git@example.com:2222/a/b.git",
        "https://me:word@Example.com/a/b/",
        "example.com:a/b",
    ],
)
def test_a_remote_is_the_same_however_it_is_reached(world, url):
    world.write(".git/config", f'[core]\n\tbare = false\n[remote "upstream"]\n\turl = {url}\n')
    assert git.main_remote(str(world.root)) == "example.com/a/b"
