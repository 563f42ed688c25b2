"""On a host older than mods, the forked agent reads, and typed commands work the inbox."""

import re

import pytest

from evals.rig.home import CLAUDE_BEFORE_MODS
from evals.rig.terminal import terminal
from tests.hosts.claude_code.agent import answering
from tests.terminal.user import (
    PNPM,
    SKIP_NOTHING,
    SQUASH,
    TABS,
    correct_claude,
    next_conversation,
    rules_in,
    with_tools,
)


def test_the_inbox_is_worked_by_number(home, plugin, world):
    if not CLAUDE_BEFORE_MODS.exists():
        (pytest.fail if SKIP_NOTHING else pytest.skip)("no older CLI; run scripts/setup-older-host")
    home.install_by_script(plugin)
    correct_claude(world)
    older = {"claude": CLAUDE_BEFORE_MODS, "script": answering(rules_in), "size": (100, 120)}

    with terminal(home, world.root, **older) as ui:
        ui.submit("/promote-memory")
        ui.wait("/promote-memory inbox")
        ui.submit("/promote-memory inbox")
        listing = ui.wait("To decide")
        numbered = re.findall(r"(?m)^\W*(\d)\. Said once\s+(.*)", listing)
        pnpm, squash, tabs = (
            next(number for number, line in numbered if rule in line)
            for rule in (PNPM, SQUASH, TABS)
        )
        ui.submit(f"/promote-memory inbox {pnpm} keep")
        ui.wait("Kept")
        ui.submit(f"/promote-memory inbox {squash} reword --rule 'Squash, then rebase.'")
        ui.wait(r"Kept.*Squash, then rebase")
        ui.submit(f"/promote-memory inbox {tabs} drop")
        ui.wait("Dropped")
        assert with_tools(ui) == ui.requests != []

    seen = next_conversation(world)
    assert (PNPM in seen, "Squash, then rebase." in seen) == (True, True)
    assert (SQUASH in seen, TABS in seen) == (False, False)
