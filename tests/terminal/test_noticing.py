"""A correction becomes a rule from the row above the prompt."""

import json
import re

import pytest

from evals.rig.api import Failure, Hang, tool, turns
from evals.rig.terminal import terminal
from tests.terminal.user import (
    CORRECTIONS,
    PNPM,
    TABS,
    cards_in,
    next_conversation,
    page_in,
    rules_in,
)

CORRECTION, REPEAT = "no, we use pnpm here, not npm", "you ran npm again"
OFFER = re.escape(f'Remember "{PNPM}"?')


def teaches(card):
    return card["text"] in (*CORRECTIONS, REPEAT)


def model(request):
    if request.get("tools"):
        return "Done, as you asked."
    page, cards = page_in(request), cards_in(request)
    decisions = rules_in(cards)
    if "SORTING\n" in page:
        decisions = [{"id": card["id"], "do": "look"} for card in cards if teaches(card)]
    elif cards[0].get("text") == REPEAT:
        decisions = [{"id": "m1", "do": "again", "of": cards[1]["id"], "quote": "npm again"}]
    return json.dumps({"decisions": decisions})


def scripted(claude=model, noticing=model):
    return lambda request: (claude if request.get("tools") else noticing)(request)


def questions(ui):
    return [request for request in ui.requests if not request.get("tools")]


def talk(ui, words):
    ui.submit(words)
    ui.wait(rf"(?s){re.escape(words)}.*Done, as you asked")


@pytest.fixture
def installed(home, plugin, world):
    home.install_from_marketplace(plugin)
    world.settings("notice: true")


def test_one_correction_is_kept_with_two_keys_and_a_repeat_is_pointed_out(home, world, installed):
    with terminal(home, world.root, script=model) as ui:
        talk(ui, CORRECTION)
        ui.wait(OFFER)
        ui.write("1")
        ui.settle(still_for=1)
        ui.press("Enter")
        ui.wait(r"(?s)❯ 1\n.*Done, as you asked")
        assert world.lines() == []
        ui.press("C-x", "b")
        ui.wait("Kept in MEMORY.md")
        assert "Remember" not in json.dumps(
            [r for r in ui.requests if r.get("tools")][-1]["messages"]
        )
    assert PNPM in next_conversation(world)

    with terminal(home, world.root, script=model) as ui:
        talk(ui, REPEAT)
        ui.wait("Said again, though it loads")


def test_the_row_leads_to_the_pane_to_reword_the_rule(home, world, installed):
    with terminal(home, world.root, script=model) as ui:
        talk(ui, CORRECTION)
        ui.wait(OFFER)
        ui.press("C-x", "Tab")
        ui.wait("r: reword")
        ui.press("r")
        ui.wait(f"Rule.*{PNPM}")
        ui.press("C-u")
        ui.submit("Install with pnpm.")
        ui.wait("Nothing waits")
    assert "Install with pnpm." in world.lines()[0]


def test_nothing_is_sent_until_the_user_says_yes_in_the_pane(home, plugin, world):
    home.install_by_script(plugin)
    world.settings("")
    with terminal(home, world.root, script=model) as ui:
        talk(ui, "always squash commits before merging")
        ui.settle(still_for=1.5)
        assert questions(ui) == []
        ui.submit("/promote-memory")
        ui.wait("1 of 2")
        ui.press("k")
        ui.wait("Notice lessons as you teach them")
        ui.press("y")
        ui.wait("Noticing is on")
        ui.press("Escape")
        talk(ui, CORRECTION)
        ui.wait(OFFER)
        assert "squash" not in page_in(questions(ui)[1])


@pytest.mark.parametrize("trouble", ["hangs", "fails"])
def test_a_model_in_trouble_delays_no_turn_and_quitting_loses_nothing(
    home, world, installed, trouble
):
    def fails(request):
        raise Failure(429)

    hang = Hang(model)
    in_trouble = hang if trouble == "hangs" else fails
    script = scripted(noticing=in_trouble)
    with terminal(home, world.root, script=script) as ui:
        talk(ui, CORRECTION)
        ui.wait_for(lambda: questions(ui))
        talk(ui, "now add a button")
        assert not re.search("(?i)error|remember|promote-memory", ui.settle())
        ui.submit("/exit")
        ui.wait_for(ui.has_ended)
    hang.release()
    assert CORRECTION in json.dumps(world.brief()[1])


def test_words_with_a_rejected_call_are_offered_and_a_draft_stays(home, world, installed):
    claude = turns(tool("Bash", command="touch package-lock.json"), "Done, as you asked.")
    script = scripted(claude=claude)
    with terminal(home, world.root, script=script) as ui:
        ui.submit("install it")
        ui.wait("Do you want to proceed")
        ui.press("Up", "Tab")
        ui.wait("❯ .*No, and tell Claude")
        ui.submit(CORRECTION)
        ui.wait("Done, as you asked")
        ui.write("half a thought")
        ui.wait(OFFER)
        assert "touch package-lock.json" in page_in(questions(ui)[-1])
        ui.press("C-x", "b")
        assert "half a thought" in ui.wait("Kept in MEMORY.md")
    assert PNPM in world.lines()[0]


def test_two_sessions_at_once_each_offer_and_keep_their_own_rule(home, world, installed):
    hang = Hang(model)
    script = scripted(noticing=hang)
    first, second = (terminal(home, world.root, script=script) for _ in range(2))
    with first as one, second as other:
        talk(one, CORRECTION)
        talk(other, "we indent with tabs, remember that")
        one.wait_for(lambda: questions(one) and questions(other))
        hang.release()
        one.wait(OFFER)
        other.wait(f'Remember "{TABS}"')
        for ui in (one, other):
            ui.press("C-x", "b")
        for ui in (one, other):
            ui.wait("Kept in MEMORY.md")
    assert sorted(line.split(" — ")[1] for line in world.lines()) == [TABS, PNPM]


def test_a_correction_just_before_clear_is_still_offered(home, world, installed):
    hang = Hang(model)
    script = scripted(noticing=hang)
    with terminal(home, world.root, script=script) as ui:
        talk(ui, "now add a button")
        ui.wait_for(lambda: questions(ui))
        talk(ui, CORRECTION)
        ui.submit("/clear")
        ui.wait_gone("Done, as you asked")
        hang.release()
        ui.wait(OFFER, 20)
