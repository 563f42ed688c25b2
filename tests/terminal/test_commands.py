"""Typed commands that need no model."""

import re

from evals.rig.terminal import terminal


def test_the_main_command_comes_first_in_autocomplete(home, plugin, world):
    home.install_from_marketplace(plugin)
    with terminal(home, world.root) as ui:
        ui.write("/promote")
        ui.wait("/promote-memory:remember")
        ui.settle()
        ui.press("Tab")
        assert re.search(r"❯\s/promote-memory ", ui.wait(r"❯\s/\S+ +\S"))
