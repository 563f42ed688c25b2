"""Deciding in the pane, on a screen of 80 by 24."""

import json
import re

import pytest

from evals.rig.terminal import letters, terminal
from tests.terminal.user import (
    PNPM,
    SQUASH,
    TABS,
    correct_claude,
    next_conversation,
    page_in,
    reading,
    with_tools,
)

INSTALLS = ("install_from_marketplace", "install_by_script")
THEIR_FILE = "# Git\n\n- Push after every commit\n- Sign your commits\n- Push only when asked\n"


def item(place, text):
    """The pane's heading and the rule under it, since the report above may quote the rule too."""
    return rf"{place} · .*\n.*{re.escape(text)}"


def finds_the_conflict(request):
    one, other = re.findall(r"(?m)^(\w+)\| .*Push", page_in(request))
    sides = {"id": one, "quote": "Push after every commit", "with": other}
    return json.dumps(
        {"decisions": [{"do": "conflict", **sides, "with_quote": "Push only when asked"}]}
    )


@pytest.mark.parametrize("install", INSTALLS)
def test_one_key_keeps_rewords_or_drops_a_rule(home, plugin, world, install):
    getattr(home, install)(plugin)
    correct_claude(world)

    with terminal(home, world.root, script=reading()) as ui:
        ui.submit("/promote-memory")
        assert re.search(r"2026-03-09.*no, we use pnpm here", ui.wait(item("1 of 3", PNPM)))
        ui.press("k")
        ui.wait(item("1 of 2", SQUASH))
        ui.press("r")
        ui.wait(f"Rule.*{SQUASH}")
        ui.press("C-u")
        ui.submit("Squash, then rebase.")
        ui.wait(item("1 of 1", TABS))
        ui.press("d")
        ui.wait("Nothing waits")
        assert (len(ui.requests), with_tools(ui)) == (1, [])

    seen = next_conversation(world)
    assert (PNPM in seen, "Squash, then rebase." in seen) == (True, True)
    assert (SQUASH in seen, TABS in seen) == (False, False)


@pytest.mark.parametrize("install", INSTALLS)
def test_one_key_settles_a_conflict_in_the_users_own_file(home, plugin, world, install):
    getattr(home, install)(plugin)
    world.write(world.claude_md, THEIR_FILE)

    with terminal(home, world.root, script=finds_the_conflict) as ui:
        ui.submit("/tidy-memory")
        screen = ui.wait(r"1  Push after every commit.*\n.*2  Push only when asked")
        assert re.search(r"(?s)2 changes .*- - Push after every commit", screen), screen
        assert world.read(world.claude_md) == THEIR_FILE
        ui.press("2")
        ui.wait("Nothing waits")
        assert (len(ui.requests), with_tools(ui)) == (1, [])

    assert world.read(world.claude_md) == THEIR_FILE.replace("- Push after every commit\n", "")
    seen = next_conversation(world)
    assert ("Push only when asked" in seen, "Push after every commit" in seen) == (True, False)


def test_a_step_is_taken_back_and_escape_loses_nothing(home, plugin, world):
    home.install_by_script(plugin)
    correct_claude(world)

    with terminal(home, world.root, script=reading()) as ui:
        ui.submit("/promote-memory")
        ui.wait(item("1 of 3", PNPM))
        ui.press("k")
        ui.wait(item("1 of 2", SQUASH))
        ui.press("k")
        ui.wait(item("1 of 1", TABS))
        assert SQUASH in world.read(world.memory_md)
        ui.press("u")
        ui.wait(item("1 of 2", SQUASH))
        ui.press("Escape")
        ui.wait_gone("Esc closes")
        assert [PNPM in line for line in world.lines()] == [True]

        ui.submit("/promote-memory inbox")
        ui.wait(item("1 of 2", SQUASH))
        ui.press("n")
        ui.wait(item("2 of 2", TABS))
        assert len(ui.requests) == 1


def test_chinese_long_lines_and_markup_are_shown_whole_as_text(home, plugin, world):
    chinese = (
        "提交之前一定要先运行全部测试，并且在提交说明里写清楚改动的原因，不要只写改了什么，也不要省略任何一步。",
        "提交之前先运行全部测试，并且在提交说明里写清楚改动的原因，不要只写改了什么，也不要省略任何一步。",
    )
    markup = (
        "never put **bold**, <b>tags</b> or [links](notes.md) in a `title`, whatever the page is "
        "about and however long it gets, because the feed prints # and _this_ as they are",
        "Never put **bold** or `<b>tags</b>` in a title, whatever the page is about and however "
        "long it gets, because the feed prints _this_ as it is.",
    )
    corrections = {chinese[0]: ("提交代码", chinese[1]), markup[0]: ("Writing titles", markup[1])}
    home.install_by_script(plugin)
    correct_claude(world, corrections)

    with terminal(home, world.root, script=reading(corrections)) as ui:
        ui.submit("/promote-memory")
        for place, texts in (("1 of 2", chinese), ("2 of 2", markup)):
            keys, _, below = ui.wait(f"{place} · ").partition(place)
            assert re.search("k.{1,2}keep", keys), keys
            for text in texts:
                assert letters(text) in letters(below), below
            ui.press("n")
