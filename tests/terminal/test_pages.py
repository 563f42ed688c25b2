"""Pages that go straight to the model are sent once."""

import json

from evals.rig.api import Failure, Hang
from evals.rig.terminal import terminal
from tests.talking import about, say, twice
from tests.terminal.user import PNPM, cards_in, correct_claude, page_in, reading, with_tools


def test_a_run_after_a_dry_run_writes_what_was_shown_and_sends_nothing(home, plugin, world):
    def finds_the_rule(request):
        return json.dumps({"decisions": twice(lambda words: about(cards_in(request), words))})

    home.install_by_script(plugin)
    say(world, "a", "03-02", "no, we use pnpm here")
    say(world, "b", "03-09", "you ran npm again")
    model = Hang(finds_the_rule)

    with terminal(home, world.root, script=model, size=(100, 60)) as ui:
        ui.submit("/promote-memory --dry-run")
        try:
            ui.wait("Reading your messages: page 1 of 1")
        finally:
            model.release()
        ui.wait(PNPM)
        assert (world.lines(), len(ui.requests)) == ([], 1)

        ui.submit("/promote-memory")
        ui.wait(f"(?s){PNPM}.*{PNPM}")
        assert (PNPM in world.read(world.memory_md), len(ui.requests)) == (True, 1)


def test_a_limit_on_the_second_page_says_what_to_do_and_keeps_the_first(home, plugin, world):
    def limited_once(request):
        if len(ui.requests) == 2:
            raise Failure(429)
        return reading()(request)

    home.install_by_script(plugin)
    say(world, "long", "03-08", *(f"no, call it step {number} instead" for number in range(80)))
    correct_claude(world)

    with terminal(home, world.root, script=limited_once) as ui:
        ui.submit("/promote-memory")
        assert "page 2 of 2" in ui.wait("Wait until the limit has passed")

        ui.submit("/promote-memory")
        ui.wait("1 of 3 · ")
        first, failed, repeated = map(page_in, ui.requests)
        assert first != failed == repeated
        assert with_tools(ui) == []
