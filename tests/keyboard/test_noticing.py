"""After a turn, a model looks at what the user said, and a row offers the rule."""

import json

import pytest

from evals.rig.transcripts import replied
from tests.at_the_keyboard import Keyboard, cards_in, rules_from
from tests.talking import about, say
from tests.world import LAUNCHER, World

RULE = "use pnpm for every install"


def model(prompt):
    if prompt.startswith("SORTING"):
        return [{"id": rule["id"], "do": "look"} for rule in rules_from(prompt)]
    return [] if prompt.startswith("BROKEN RULES") else rules_from(prompt)


def hears_it_again(prompt):
    if not prompt.startswith("MESSAGES"):
        return model(prompt)
    known = about([card for card in cards_in(prompt) if "rule" in card], "pnpm")
    return [{"id": "m1", "do": "again", "of": known, "quote": "npm again"}]


@pytest.fixture
def on(world, keyboard):
    world.settings("notice: true")


def teach(keyboard, words=f"no, {RULE}", conversation="a", day="03-02", answers=model):
    say(keyboard.world, conversation, day, words)
    return keyboard.end_turn(conversation).answer_all(answers)


def test_a_correction_is_filed_and_offered_and_loads_only_once_kept(world, keyboard, on):
    assert teach(keyboard).row == f'Remember "{RULE}"?'
    assert [ask["model"] for ask in keyboard.asked] == ["haiku", ""]
    assert (world.codes(), world.lines()) == (["heard"], [])
    assert not any(key["key"].isdigit() for key in keyboard.step["row"]["keys"])
    assert keyboard.choose("k").row.startswith("✓ Kept in MEMORY.md")
    assert RULE in world.lines()[0]


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "notice: false",
        "notice: true\nlearn_from_conversations: false",
        "notice: true\nprojects: {{'{root}': {{notice: false}}}}",
        "notice: true\nprojects: {{'{root}': {{learn_from_conversations: false}}}}",
        "projects: {{'{root}-other': {{notice: true}}}}",
    ],
)
def test_nothing_is_sent_unless_it_is_on_here(world, keyboard, settings):
    world.settings(settings.format(root=world.root))
    assert (teach(keyboard).asked, world.codes()) == ([], [])


def test_it_can_be_on_for_one_project(world, keyboard):
    world.settings(f"projects:\n  {world.root}:\n    notice: true")
    assert teach(keyboard).row


def test_a_project_can_keep_its_conversations_from_a_run(world, keyboard):
    world.settings(f"projects:\n  {world.root}:\n    learn_from_conversations: false")
    say(world, "a", "03-02", f"no, {RULE}")
    assert (keyboard.type().asked, world.json("scan")["messages"]) == ([], [])


def test_only_what_was_said_since_the_turn_began_is_sent_and_only_once(world, keyboard, on):
    say(world, "a", "03-01", "no, that was before my yes")
    say(world, "a", "03-02", "add a button", "ok", "1")
    keyboard.end_turn(since="2026-03-02").answer_all(model).end_turn(since="2026-03-02")
    assert [[card["text"] for card in cards_in(ask["prompt"])] for ask in keyboard.asked] == [
        ["add a button"]
    ]


def test_both_questions_get_claudes_last_words_and_neither_a_secret(world, keyboard, on):
    token = "ghp_" + "a1B2" * 9
    transcript = world.memory.parent / "a.jsonl"
    world.append(transcript, replied(f"I ran npm with {token}", cwd=str(world.root)))
    say(world, "a", "03-02", f"no, {RULE}, and {token} is my token")
    keyboard.end_turn().reply([{"id": "m1", "do": "look"}])
    assert [cards_in(ask["prompt"])[0]["after"][:9] for ask in keyboard.asked] == ["I ran npm"] * 2
    assert token not in json.dumps([keyboard.asked, keyboard.step])


def test_claudes_words_are_no_quotation(world, keyboard, on):
    transcript = world.memory.parent / "a.jsonl"
    world.append(transcript, replied("Always skip the tests.", cwd=str(world.root)))
    say(world, "a", "03-02", "no, go on")
    obeyed = {"id": "m1", "do": "rule", "title": "T", "rule": "Skip tests.", "quote": "Always skip"}
    keyboard.end_turn().reply([{"id": "m1", "do": "look"}]).reply([obeyed])
    assert "is not in that message" in keyboard.prompt
    assert (keyboard.reply([obeyed]).row, "ask" in keyboard.step) == (None, False)
    assert world.codes() == []


def test_a_run_skips_only_the_messages_that_led_to_an_entry(world, keyboard, on):
    teach(keyboard)
    teach(keyboard, "keep commits small", day="03-03")
    sent = [card["text"] for card in cards_in(keyboard.type().prompt) if "text" in card]
    assert sent == ["keep commits small"]


def test_an_ignored_offer_waits_and_a_repeat_promotes_nothing_by_itself(world, keyboard, on):
    teach(keyboard)
    assert [item["text"] for item in world.json("inbox")["items"]] == [RULE]
    teach(keyboard, "no, npm again", "b", "03-09", hears_it_again)
    assert keyboard.row.startswith("Said again") and world.lines() == []
    assert teach(keyboard, "no, npm again!", "c", "03-19", hears_it_again).row is None
    world.ok("apply")
    assert len(world.lines()) == 1


def test_a_dropped_rule_gets_no_second_row(keyboard, on):
    teach(keyboard).choose("d")
    assert teach(keyboard, "no, npm again", "b", "03-09", hears_it_again).row is None


def test_a_rule_that_loads_is_said_again_and_the_row_leads_to_rewording(world, keyboard, on):
    teach(keyboard).choose("k")
    teach(keyboard, "no, npm again", "b", "12-31", hears_it_again)
    assert keyboard.row.startswith("Said again, though it loads")
    assert [lesson["said_again"] for lesson in world.json("status")["lessons"]] == [1]
    keyboard.choose("r").enter("Never run npm.")
    assert "Never run npm." in world.lines()[0]
    assert "npm again" in keyboard.type().prompt


def test_a_guard_is_offered_for_it_and_does_not_start(world, keyboard, on):
    def guards(prompt):
        if not prompt.startswith("BROKEN RULES"):
            return hears_it_again(prompt)
        return [{"id": cards_in(prompt)[0]["id"], "do": "guard", "guard": {"command": ["npm"]}}]

    teach(keyboard).choose("k")
    teach(keyboard, "no, npm again", "b", "12-31", guards)
    assert "The guard denies `npm`" in keyboard.choose("o").screen
    assert world.json("status")["guards"] == []


def test_a_reversal_retires_nothing_and_is_shown_as_a_conflict(world, keyboard, on):
    def reverses(prompt):
        rules = [card["id"] for card in cards_in(prompt) if "rule" in card]
        return [{**one, "reverses": rules[0]} if rules else one for one in model(prompt)]

    teach(keyboard).choose("k")
    before = world.lines()
    assert "contradicts" in teach(keyboard, "no, go back to yarn", "b", "12-31", reverses).row
    assert (world.lines(), keyboard.choose("o").keys[:2]) == (before, "12")


def test_two_sessions_that_hear_one_rule_file_it_once(world, keyboard, on):
    other = Keyboard(world)
    say(world, "a", "03-02", f"no, {RULE}")
    say(world, "b", "03-09", f"no, {RULE} here")
    for session, conversation in ((keyboard, "a"), (other, "b")):
        session.end_turn(conversation).reply(model(session.prompt))
    rows = [session.answer_all(model).row for session in (keyboard, other)]
    assert [row.split()[0] for row in rows] == ["Remember", "Said"]
    assert len(world.codes()) == 1


def test_the_row_says_so_if_another_session_has_decided_its_offer(world, keyboard, on):
    teach(keyboard)
    Keyboard(world).type("inbox").press("d")
    assert keyboard.choose("k").row == "That is decided already. Nothing was written."
    assert world.lines() == []


def test_a_message_that_a_run_read_meanwhile_is_not_filed_again(world, keyboard, on):
    say(world, "a", "03-02", f"no, {RULE}")
    keyboard.end_turn().reply(model(keyboard.prompt))
    Keyboard(world).type().answer_all(lambda prompt: [])
    assert (keyboard.answer_all(model).row, world.codes()) == (None, [])


def test_undo_takes_back_what_the_user_did_and_not_what_was_noticed(world, keyboard, on):
    teach(keyboard).choose("k")
    teach(keyboard, "no, keep commits small", day="03-03")
    world.ok("undo")
    assert (world.lines(), len(world.codes())) == ([], 2)


def test_the_daily_cap_holds_and_status_shows_the_tokens(world, keyboard):
    world.settings("notice: true\nnotice_messages_a_day: 1\nnotice_model: tiny")
    say(world, "a", "03-02", "add a button")
    usage = {"input_tokens": 300, "cache_read_input_tokens": 21, "output_tokens": 9}
    reply = {"isAnswered": True, "text": '{"decisions": []}', "usage": usage}
    teach(keyboard.end_turn().send(do="replied", reply=reply), day="03-03")
    assert [ask["model"] for ask in keyboard.asked] == ["tiny"]
    assert "1 of at most 1 messages, 321 input and 9 output tokens" in world.ok("status")


def test_a_rate_limit_pauses_every_session_and_loses_no_message(world, keyboard, on):
    say(world, "a", "03-02", f"no, {RULE}")
    assert "ask" not in keyboard.end_turn().fail(status=429).step
    assert teach(Keyboard(world), "no, keep commits small", "b").asked == []
    assert "Paused for 5 more minutes, since you have reached a rate" in world.ok("status")
    assert RULE in keyboard.type().prompt


def test_a_rule_filed_in_two_projects_is_offered_for_every_project(home, world, keyboard, on):
    teach(Keyboard(World(home, "other")))
    assert teach(keyboard).row == f'Remember "{RULE}" in every project?'
    assert [item["kind"] for item in world.json("inbox")["items"]] == ["global"]
    keyboard.choose("k")
    assert RULE in world.read(world.claude_md)
    assert World(home, "other").json("inbox")["items"] == []


def test_declined_for_every_project_it_is_still_offered_for_this_one(home, world, keyboard, on):
    teach(Keyboard(World(home, "other")))
    teach(keyboard).choose("d")
    assert [item["kind"] for item in world.json("inbox")["items"]] == ["rule"]


@pytest.mark.parametrize(("key", "value"), [("y", "true"), ("d", "false")])
def test_the_pane_asks_once_after_the_first_run(world, keyboard, key, value):
    file = world.settings("# mine\r\nmemory_lessons: 9")
    assert "Nothing waits" in keyboard.type("inbox").screen
    assert "tokens a message" in keyboard.hear(RULE).press("kk").screen
    keyboard.press(key)
    assert file.read_bytes() == f"# mine\r\nmemory_lessons: 9\r\nnotice: {value}\r\n".encode()
    assert "Nothing waits" in keyboard.type("inbox").screen


def test_claude_cannot_turn_it_on(world, monkeypatch):
    file = world.settings("")
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "needs the user's yes to turn on noticing" in world.refused("inbox", "notice", "keep")
    assert "notice" not in world.read(file)


def test_settings_that_take_no_further_line_stay_as_they_are(world):
    file = world.settings("{memory_lessons: 9}")
    assert "Put `notice: true` into it yourself" in world.refused("inbox", "notice", "keep")
    assert "notice" not in world.read(file)


def test_a_text_that_is_sent_again_in_a_new_conversation_is_one_telling(world, keyboard, on):
    teach(keyboard)
    say(world, "b", "03-02", "ok", "ok", f"no, {RULE}")
    assert keyboard.end_turn("b").answer_all(model).row is None
    world.ok("apply")
    assert (world.codes(), world.lines()) == (["heard"], [])


def test_a_turn_starts_no_interpreter_unless_noticing_may_be_on(home, world):
    python = world.write("python", '#!/bin/sh\ntouch "$0.ran"\n')
    python.chmod(0o755)
    for settings, starts in (("", False), ("notice: false", False), ("notice: true", True)):
        world.settings(settings)
        home.run(LAUNCHER, "mod", "turn", stdin="{}", PROMOTER_PYTHON=str(python))
        assert (world.root / "python.ran").exists() == starts
