"""Typed commands that need no model."""

import re

from evals.rig.terminal import terminal
from tests.talking import taught_twice
from tests.terminal.user import PNPM


def test_the_main_command_comes_first_in_autocomplete(home, plugin, world):
    home.install_from_marketplace(plugin)
    with terminal(home, world.root) as ui:
        ui.write("/promote")
        ui.wait("/promote-memory:remember")
        ui.settle()
        ui.press("Tab")
        assert re.search(r"❯\s/promote-memory ", ui.wait(r"❯\s/\S+ +\S"))


def test_status_and_undo_make_no_request(home, plugin, world):
    home.install_by_script(plugin)
    taught_twice(world)
    assert PNPM in world.read(world.memory_md)

    with terminal(home, world.root, size=(100, 60)) as ui:
        ui.submit("/promote-memory status")
        ui.wait("Lessons: 1 live")
        ui.submit("/promote-memory undo")
        ui.wait("Took back")
        assert ui.requests == []

    assert PNPM not in world.read(world.memory_md)
