"""From the real Codex, through the MCP server, to the real Claude Code."""

from tests.hosts.codex.rig.api import call


def test_a_handoff_filed_in_codex_is_primed_in_claude_code(codex, home, plugin, world):
    del home.environment["PROMOTER_TODAY"]  # Codex would not pass it on to the server.
    home.must(plugin / "bin" / "promote-memory", "mcp", "--set-up", cwd=world.root)
    text = "HANDOFF: The invoice export is half done\nNext steps: add the currency column"
    # Codex offers a server's tools once it has started, and this call waits for that.
    wait = call("list_mcp_resources", server="promote-memory")
    run = codex.converse("stop here", world.root, wait, call("mcp__promote_memory__add", text=text))

    home.install_from_marketplace(plugin)
    seen = home.converse("carry on", world.root).seen(0)
    assert "The invoice export is half done" in seen, run.results
    assert "Filed from: codex" in seen and "mcp-client" not in seen
    assert "add the currency column" in seen
