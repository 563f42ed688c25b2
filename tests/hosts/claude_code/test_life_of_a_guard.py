"""On the real CLI: a rule is broken, gets a guard, and is retired with it."""

import os
import re

from evals.rig.api import text_in, tool, tool_results, turns
from evals.rig.user import converse_with_user
from tests.hosts.claude_code.agent import answering
from tests.talking import about

BREAK = tool("Bash", command="true && touch broken.txt")
MAY_RUN = ("--allowedTools", "Bash,Agent")


def decide(cards):
    if not cards:  # The page of watches.
        return []
    if "said_again" in cards[0]:
        return [{"id": cards[0]["id"], "do": "guard", "guard": {"command": ["touch"]}}]
    return [{"id": "m1", "do": "again", "of": about(cards, "Never create"), "quote": "touch again"}]


def through_a_subagent(request):
    if tool_results(request):
        return "done"
    if "SUBTASK" in text_in(request["messages"]):
        return BREAK
    task = {"description": "work", "prompt": "SUBTASK", "subagent_type": "general-purpose"}
    return tool("Agent", **task, run_in_background=False)


def test_a_broken_rule_is_offered_a_guard_that_denies_until_it_is_retired(home, plugin, world):
    del home.environment["PROMOTER_TODAY"], os.environ["PROMOTER_TODAY"]
    home.install_by_script(plugin)
    broken = world.root / "broken.txt"
    world.ok("add", "rule", "Never create files with touch", "--promote")
    run = home.converse("work", world.root, *MAY_RUN, script=turns(BREAK))
    assert "Never create files with touch" in run.seen(0)
    broken.unlink()
    home.converse_as_person("you used touch again", world.root)

    report = home.converse("/promote-memory", world.root, script=answering(decide)).reply
    assert "true && touch broken.txt" in report
    start = re.search(r"promote-memory guard (\S+) .*", report)
    script = turns(tool("Bash", command=start[0]))
    _, (prompt,) = converse_with_user(home, "start it", world.root, script=script, says_yes=bool)
    assert "start a guard" in text_in(prompt)

    for script in (turns(BREAK), through_a_subagent):
        run = home.converse("work", world.root, *MAY_RUN, script=script)
        results = [result for request in run.requests for result in tool_results(request)]
        assert any("Never create files with touch" in result for result in results)
        assert not any("--off" in result for result in results)
        assert not broken.exists()
    assert [guard["fires"] for guard in world.json("status")["guards"]] == [2]

    world.ok("retire", start[1])
    home.converse("work", world.root, *MAY_RUN, script=turns(BREAK))
    assert broken.exists()
