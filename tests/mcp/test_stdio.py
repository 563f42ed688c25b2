import asyncio
import re
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters, types

from evals.rig.home import REPOSITORY
from promoter.mcp.server import MOST_CHARACTERS

RULE = "Never push to main"


def talk(world, conversation, name="Some Agent\n", cwd=None, mode="auto", **options):
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "promoter", "mcp"],
        env={**world.home.environment, "PYTHONPATH": str(REPOSITORY)},
        cwd=cwd or world.root,
    )

    async def run():
        info = types.Implementation(name=name, version="1")
        async with Client(server, client_info=info, mode=mode, **options) as client:
            await conversation(client)

    asyncio.run(run())


async def said(client, tool, is_error=False, meta=None, **arguments):
    result = await client.call_tool(tool, arguments, meta=meta)
    assert result.is_error == is_error, result
    return result.content[0].text


def test_a_client_lists_and_calls_every_tool(world):
    async def conversation(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        reading = {name for name in tools if tools[name].annotations.read_only_hint}
        assert reading == {"plan", "status", "log", "search", "prime"}
        assert set(tools) - reading == {"add", "apply", "undo", "retire"}
        destructive = {name for name in tools if tools[name].annotations.destructive_hint}
        assert destructive == {"apply", "undo", "retire"}
        assert tools["add"].annotations.destructive_hint is False
        assert (await client.list_resource_templates()).resource_templates == []
        assert set(tools["plan"].input_schema["properties"]) == {"ids", "to_local"}

        await said(client, "add", kind="rule", text=RULE)
        assert RULE in await said(client, "plan")
        await said(client, "apply")
        assert RULE in world.read(world.memory_md)
        for tool in ("status", "log", "prime"):
            assert await said(client, tool) == world.ok(tool).removesuffix("\n")
        assert RULE in await said(client, "search", query="push")
        assert RULE in (await client.read_resource("promote-memory://prime")).contents[0].text
        await said(client, "retire", id=world.entries()[0]["id"])
        assert RULE not in world.read(world.memory_md)
        await said(client, "undo")
        assert RULE in world.read(world.memory_md)

    talk(world, conversation)
    assert (world.state / "agents" / "some-agent").read_text() == "2026-03-20"


def test_bad_calls_get_a_bounded_error_with_a_hint(world):
    async def conversation(client):
        with pytest.raises(MCPError, match="no tool `sync`") as unknown:
            await client.call_tool("sync", {})
        assert unknown.value.code == -32602
        assert "Give it text" in await said(client, "search", is_error=True, query=3)
        assert "cannot use `files`" in await said(client, "plan", is_error=True, files=["a.md"])
        long = await said(client, "search", is_error=True, **{"x" * 50_000: 1})
        assert len(long) <= MOST_CHARACTERS
        assert re.search("left out.*Hint: It takes", long, re.DOTALL)

    talk(world, conversation)


def test_codex_names_the_project_in_each_call(world):
    async def conversation(client):
        meta = {"x-codex-turn-metadata": {"workspaces": {str(world.root): {}}}}
        await said(client, "add", meta=meta, kind="rule", text=RULE)
        assert "which project" in await said(client, "prime", is_error=True)

    talk(world, conversation, name="codex-mcp-client", cwd=REPOSITORY, mode="legacy")
    assert RULE in world.ok("search", "push")
