"""A server that was started in no project takes the client's roots, or refuses."""

import pytest
from mcp import types

from evals.rig.home import REPOSITORY
from tests.mcp.test_stdio import RULE, said, talk
from tests.world import World

PROTOCOLS = pytest.mark.parametrize("mode", ["auto", "legacy"])


def listing(*folders):
    async def roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=one.as_uri()) for one in folders])

    return roots


async def add_and_prime(client):
    await said(client, "add", kind="rule", text=RULE, promote=True)
    assert RULE in (await client.read_resource("promote-memory://prime")).contents[0].text


async def is_refused(client):
    assert "--project DIR" in await said(client, "add", is_error=True, kind="rule", text=RULE)


def memories(home):
    return list(home.config.glob("projects/*/memory"))


@PROTOCOLS
@pytest.mark.parametrize("start", ["/", ".", REPOSITORY], ids=["top", "home", "plugin"])
def test_the_first_root_that_is_a_project_is_taken(home, start, mode):
    world = World(home, "café 100%")
    roots = listing(home.path, home.path / "gone", world.root, World(home, "other").root)
    talk(world, add_and_prime, cwd=home.path / start, mode=mode, list_roots_callback=roots)
    assert memories(home) == [world.memory]


@pytest.mark.parametrize("start", ["/", ".", REPOSITORY], ids=["top", "home", "plugin"])
def test_a_client_without_roots_is_refused(world, home, start):
    talk(world, is_refused, cwd=home.path / start)
    assert memories(home) == []


@PROTOCOLS
def test_the_home_is_no_project_even_as_a_root(world, home, mode):
    talk(world, is_refused, cwd="/", mode=mode, list_roots_callback=listing(home.path))
    assert memories(home) == []


def test_a_client_that_fails_to_list_its_roots_is_refused(world):
    async def roots(context):
        return types.ErrorData(code=types.INTERNAL_ERROR, message="no workspace")

    talk(world, is_refused, cwd="/", mode="legacy", list_roots_callback=roots)


def test_the_folder_that_it_was_started_in_outweighs_the_roots(world, home):
    talk(world, add_and_prime, list_roots_callback=listing(World(home, "other").root))
    assert memories(home) == [world.memory]
