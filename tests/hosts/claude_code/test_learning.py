"""On the real CLI: corrections become a rule, with no journal."""

import os

from tests.hosts.claude_code.agent import answering
from tests.talking import about, twice


def test_a_correction_made_twice_loads_next_time_and_a_third_shows_in_status(home, plugin, world):
    del home.environment["PROMOTER_TODAY"], os.environ["PROMOTER_TODAY"]
    home.install_by_script(plugin)
    for correction in ("no, we use pnpm here", "you ran npm again"):
        home.converse_as_person(correction, world.root)

    script = answering(lambda cards: twice(lambda words: about(cards, words)))
    run = home.converse("/promote-memory", world.root, script=script)

    assert run.denials == []
    assert "MEMORY.md: 1 entries" in run.reply
    assert "Use pnpm, not npm." in home.converse("hello", world.root).seen()

    home.converse_as_person("still npm?!", world.root)
    again = {"id": "m1", "do": "again", "quote": "still npm"}

    def decide(cards):
        is_the_page_of_guards = all(card["id"] != "m1" for card in cards)
        return [] if is_the_page_of_guards else [{**again, "of": about(cards, "Use pnpm")}]

    script = answering(decide)
    home.converse("/promote-memory", world.root, script=script)
    assert "said again in 1 conversation since promotion" in world.ok("status")
