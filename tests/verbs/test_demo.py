import re

from promoter.verbs import door
from promoter.verbs.demo import example_to_browse
from promoter.verbs.table import VERBS


def test_it_shows_a_rule_that_was_broken_and_then_guarded(world):
    text = world.ok("demo")
    offered, later = re.findall(r"before each commit\n +Followed (\d+) of (\d+) times(.*)", text)
    kept, occasions = (int(later[n]) - int(offered[n]) for n in (0, 1))
    assert int(offered[0]) < int(offered[1]) and kept == occasions > 0
    assert "after a denial" in later[2] and "after a denial" not in offered[2]


def test_its_project_has_weeks_of_rules_that_work_or_not_and_an_offer_that_waits(home):
    shop = example_to_browse(str(home.path))
    status, inbox = (
        door.call(shop.context, VERBS[one], {}, shop.root) for one in ("status", "inbox")
    )
    rows = {(row["standing"], row["is_guarded"]): row for row in status["followed"]}
    assert rows.keys() == {("often_broken", False), ("followed", True), ("followed", False)}
    assert len(rows["followed", True]["days"]) > 30
    assert status["guards"][0]["fires"] == rows["followed", True]["kept_after_denial"]
    waiting = [one["text"] for one in inbox["items"] if one["kind"] == "guard"]
    assert waiting == [rows["often_broken", False]["text"]]
    assert (status["findings"], status["warnings"]) == ([], [])
