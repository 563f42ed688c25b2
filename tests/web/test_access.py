"""Every route, against every kind of caller."""

import json
import re

import pytest

from evals.rig.api import tool, tool_results, turns
from promoter.verbs.table import VERBS, offered_by
from tests.world import World

RULE = "RULE-20260320-001"


def pages():
    from promoter.web.pages import ROUTES

    for route in ROUTES:
        for method in getattr(route, "methods", None) or ["GET"]:
            yield method, re.sub(r"\{.*?\}", "x", route.path)


def test_every_route_against_every_kind_of_token(server, world, home):
    other = World(home, "other")
    ids = []
    for project in (world, other):
        project.ok("add", "rule", f"Keep {project.root.name} tidy", "--promote")
        ids.append(project.json("status")["project_id"])
    revoked, reader = server.token("write"), server.token("read")
    stranger = server.token("write", ids[1])
    assert world.ok("token", "revoke", "t1") == "Revoked t1.\n"
    before = world.snapshot()
    verbs = [("POST", f"/api/v1/{name}") for name in VERBS]
    for method, path in [*verbs, ("POST", "/mcp"), ("GET", "/api/v1/openapi.json"), *pages()]:
        assert server.send(method, path).status == 401, path
        assert server.send(method, path, token=revoked).status in (401, 429), path
    for method, path in pages():
        assert {server.send(method, path, token=t).status for t in (reader, stranger)} == {403}
    needs = {"search": {"query": "tidy"}, "retire": {"id": RULE}, "add": {"text": "TASK: x"}}
    for name, verb in VERBS.items():
        path, body = f"/api/v1/{name}", {"project": ids[0], **needs.get(name, {})}
        assert server.send("POST", path, body, stranger).status == 403, name
        may_read = name in offered_by("client") and not verb.writes
        assert server.send("POST", path, body, reader).status == (200 if may_read else 403), name
    for token, name in ((reader, "add"), (stranger, "search")):
        call = {"name": name, "arguments": needs[name]}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        kinds = {"Accept": "application/json", "Content-Type": "application/json"}
        said = server.send("POST", f"/mcp?project={ids[0]}", body, token, **kinds)
        assert json.loads(said.text)["result"]["isError"]
    assert world.snapshot() == before
    assert server.send("GET", "/health").status == 200
    assert reader not in world.read(world.state / "tokens.json")


def test_a_write_token_gets_the_commands_json_and_no_wider_reach(server, world):
    token = server.token("write")
    added = server.send("POST", "/api/v1/add", {"text": "RULE: Use pnpm", "promote": True}, token)
    assert (added.status, len(world.lines())) == (200, 1)
    found = server.send("POST", "/api/v1/search", {"query": "pnpm"}, token)
    assert json.loads(found.text) == world.json("search", "pnpm")
    for body in ({"to_global": [RULE]}, {"to_team": [RULE]}, {"files": ["notes.md"]}):
        assert server.send("POST", "/api/v1/apply", body, token).status == 403
    described = json.loads(server.send("GET", "/api/v1/openapi.json", token=token).text)
    assert len(described["paths"]) == 9


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        ("{}", {"Host": "elsewhere.invalid"}, 400),
        ("{}", {"Origin": "http://elsewhere.invalid"}, 403),
        ("[1]", {}, 400),
        (" " * (2**20 + 1), {}, 413),
    ],
    ids=["host", "origin", "no object", "size"],
)
def test_a_strange_request_is_turned_away(server, body, headers, status):
    said = server.send("POST", "/api/v1/prime", body, server.token("read"), **headers)
    assert (said.status, bool(json.loads(said.text)["hint"])) == (status, True)


def test_failed_sign_ins_are_bounded_and_a_form_needs_its_proof(server):
    statuses = [server.send("GET", "/sign-in?key=wrong").status for _ in range(21)]
    assert statuses == [401] * 20 + [429]
    cookie = server.send("GET", server.link.removeprefix(server.url)).getheader("Set-Cookie")
    assert server.send("POST", "/tokens", "name=x", Cookie=cookie.partition(";")[0]).status == 403


def test_claude_code_reaches_mcp(server, world, home):
    headers = {"Authorization": f"Bearer {server.token('write')}"}
    servers = {"memory": {"type": "http", "url": f"{server.url}/mcp", "headers": headers}}
    config = world.write(home.path / "mcp.json", json.dumps({"mcpServers": servers}))
    script = turns(tool("mcp__memory__add", text="TASK: Move the cron jobs"))
    options = ("--mcp-config", config, "--allowedTools", "mcp__memory__add")
    run = home.converse("note it", world.root, *options, script=script)
    assert "Added TASK-" in tool_results(run.requests[-1])[0]
    assert "Filed from: token t1" in world.ok("prime")


def test_a_browser_gets_words_and_not_json(server):
    said = server.send("GET", "/", Accept="text/html")
    assert (said.status, said.text.partition("\n")[0]) == (401, "You are not signed in.")
    cookie = server.send("GET", server.link.removeprefix(server.url)).getheader("Set-Cookie")
    missing = server.send("GET", "/nowhere", Cookie=cookie.partition(";")[0])
    assert (missing.status, "There is no such page" in missing.text) == (404, True)


def test_a_token_is_not_told_how_other_projects_sync(server, world, home):
    home.must("git", "init", "-q", "--bare", "memory.git")
    other = World(home, "acquisition")
    other.write(other.memory / "deal.md", "token = ghp_" + "a1" * 15)
    other.ok("sync", "--remote", home.path / "memory.git")
    assert "deal.md" in world.ok("status")
    assert "deal.md" not in server.send("POST", "/api/v1/status", {}, server.token("read")).text
