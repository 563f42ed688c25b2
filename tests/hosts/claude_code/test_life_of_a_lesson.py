"""Hooks, /remember, /tidy-memory and the team file on the real CLI."""

import re

import pytest

from evals.rig.api import text_in, tool, tool_results, turns
from tests.entries import error, learning
from tests.hosts.claude_code.agent import PROMOTE_ALL, answering

BUILD = tool("Bash", command="frobnicate --all")
MAY_BUILD = ("--allowedTools", "Bash(frobnicate *)", "Bash(make *)")


@pytest.fixture(autouse=True)
def installed(home, plugin):
    home.install_from_marketplace(plugin)
    home.must(plugin / "bin" / "promote-memory", "status")


def failing_and_recording(request):
    asked = re.search(
        r"to (/.+?) with the Edit tool.*?\n\n(## .*?claude\n)", text_in(request["messages"]), re.S
    )
    if len(tool_results(request)) != 1 or not asked:
        return turns(BUILD)(request)
    entry = asked[2].replace("<short title>", "frobnicate is missing")
    entry = entry.replace("<why it fails>", "it is not on PATH")
    return tool(
        "Write",
        file_path=asked[1],
        content=entry.replace("<what fixed it>", "run `make tools` first"),
    )


def test_a_failure_is_noticed_recorded_promoted_recalled_and_checked(home, world):
    first = home.converse("build", world.root, *MAY_BUILD, script=failing_and_recording)
    assert "[promote-memory]" not in first.seen()

    second = home.converse("build", world.root, *MAY_BUILD, script=failing_and_recording)
    assert "occurred in 2 conversations" in second.seen()
    assert second.denials == []
    assert "Source: claude" in world.read(world.errors)

    promotion = home.converse("/promote-memory", world.root, script=PROMOTE_ALL)
    assert "the same error appears 2 times" in promotion.reply
    assert world.json("status")["lessons"][0]["failures"] == {"before": 2, "since": 0}

    third = home.converse("build", world.root, *MAY_BUILD, script=turns(BUILD, BUILD))
    assert "[frobnicate is missing](errors/err_20260320_001.md)" in third.seen(0)
    assert len(re.findall(r"A note from the journal .*run `make tools` first", third.seen())) == 1

    assert world.json("status")["lessons"][0]["failures"] == {"before": 2, "since": 1}
    assert "--rule" in world.findings()["recurring"]["fix"]
    assert world.json("scan")["recurring"][0]["conversations"] == 3


def test_day_one_drafts_from_the_hosts_own_transcripts(home, world):
    world.write("Makefile", "tools:\n\t@true\n")
    for _ in range(2):
        home.converse(
            "build", world.root, *MAY_BUILD, script=turns(BUILD, tool("Bash", command="make tools"))
        )
    draft = {"do": "draft", "title": "frobnicate is missing", "cause": "not installed"}
    script = answering(
        lambda cards: [
            {"id": c["id"], **draft, "solution": f"Run `{c['worked_next']}`."} for c in cards
        ]
    )

    report = home.converse("/promote-memory", world.root, script=script).reply
    assert not world.errors.exists()

    home.converse(re.search(r"/promote-memory accept \w+", report)[0], world.root, script=script)
    assert "Solution: Run `make tools`." in world.read(world.errors)


def test_a_handoff_reaches_the_next_conversation(home, world):
    world.commit()
    lines = "HANDOFF: Move billing to the queue\nNext steps: port it's `retry` $(tests)"
    lines += "\nTASK: Drop the cron job"
    command = (
        f"promote-memory add <<'END_OF_ENTRIES'\nPROJECT: {world.root}\n{lines}\nEND_OF_ENTRIES"
    )

    run = home.converse("/remember", world.root, script=turns(tool("Bash", command=command)))
    assert run.denials == []
    assert f"PROJECT: {world.root}" in run.seen(0)

    seen = home.converse("go on", world.root).seen()
    assert "Goal: Move billing to the queue" in seen
    assert "port it's `retry` $(tests)" in seen
    assert "Drop the cron job" in seen


def test_the_team_file_loads(home, world):
    world.write(world.learnings, learning())
    world.ok("apply", "--team", "LEARN-20260301-001")
    assert world.read(world.memory_md) == ""
    assert "Back up the database first" in home.converse("hello", world.root).seen()


def test_tidy_memory_only_previews_where_nobody_can_be_asked(home, world):
    world.write(world.errors, error())
    world.ok("apply")
    before = world.read(world.memory_md)
    propose = answering(
        lambda cards: [{"id": cards[0]["id"], "do": "retire", "reason": "gone"}], "tidy"
    )

    def overeager(request):
        results = tool_results(request)
        if len(results) != 1:
            return propose(request)
        accept = re.search(r"tidy --accept \w+", results[0])[0]
        return tool("Bash", command=f"promote-memory {accept}")

    run = home.converse("/tidy-memory", world.root, script=overeager)

    preview, attempt = tool_results(run.requests[-1])
    assert run.denials == []
    assert f"-{before.strip()}" in preview
    assert "Nobody can be asked" in attempt
    assert world.read(world.memory_md) == before
