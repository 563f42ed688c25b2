"""No page is judged twice, and a reply that is partly wrong is not lost."""

import json

from promoter.agent.promotion_run import AgentRun
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.promotion.selection import Selection
from tests.talking import PNPM, about, hear, say, twice

LINE = "Use pnpm, not npm."


def previewed(world):
    say(world, "a", "03-02", "no, we use pnpm here")
    say(world, "b", "03-09", "you ran npm again")
    assert LINE in hear(world, twice, "--dry-run")
    assert world.lines() == []


def test_a_run_after_a_dry_run_writes_what_was_previewed_and_asks_nothing(world):
    previewed(world)
    say(world, "c", "03-10", "that preview looks right, so go ahead with it")
    plan, _, report = world.brief()
    assert (plan, LINE in world.lines()[0]) == (None, True)
    assert "1 wait for the next run" in report
    assert [card["text"] for card in world.brief()[1] if "text" in card] == [
        "that preview looks right, so go ahead with it"
    ]


def test_a_page_that_reads_otherwise_now_is_asked_again(world):
    previewed(world)
    world.write("CLAUDE.md", "- Always use pnpm\n")
    assert world.brief()[0]
    assert world.lines() == []


def test_a_kept_answer_holds_no_secret(world):
    secret = "ghp_" + "a1" * 18
    say(world, "a", "03-02", "no, we use pnpm here")
    rule = {**PNPM, "quote": "we use pnpm"}
    plan, cards, _ = world.brief("--dry-run")
    answer = json.dumps([{"id": about(cards, "pnpm"), **rule, "title": secret}])[:-2]
    world.ok("apply", "--plan", plan, "--decisions", f'{answer}, "title": "Packages"}}]')
    tickets = [path.read_text() for path in (world.state / "plans").iterdir()]
    assert any("we use pnpm" in text for text in tickets)
    assert not any(secret in text for text in tickets)


def test_of_a_reply_refused_twice_the_good_part_lands_and_the_rest_stays_unread(world):
    say(world, "a", "03-02", "no, we use pnpm here", "keep subjects short")
    plan, cards, _ = world.brief()
    good = {"id": about(cards, "pnpm"), "quote": "we use pnpm", **PNPM}
    invented = {**good, "id": about(cards, "subjects"), "quote": "never said"}
    brief = AgentRun(Project(this_process(), str(world.root)), Selection(), False).brief
    brief.salvage(json.dumps([invented, good]))
    brief.keep()
    assert "1 of the model's decisions did not pass" in world.ok("apply", "--plan", plan)
    assert [item["text"] for item in world.json("inbox")["items"]] == [LINE]
    assert [card["text"] for card in world.brief()[1] if "text" in card] == ["keep subjects short"]
