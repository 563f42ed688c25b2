import pytest

from tests.at_the_keyboard import cards_in, rules_from
from tests.entries import distinct_errors, error
from tests.talking import say


def model(prompt):
    candidates = [card for card in cards_in(prompt) if "fix" in card]
    words = {"do": "promote", "title": "In CI", "rule": "Pass --run to the tests."}
    return [{"id": card["id"], **words} for card in candidates] or rules_from(prompt)


@pytest.fixture
def two_pages(world):
    world.write(world.errors, error())
    say(world, "a", "03-02", "no, use pnpm here", "no, keep commits small")


def test_each_page_is_one_request_and_the_pane_follows(world, keyboard, two_pages):
    assert keyboard.type().step["progress"].endswith("page 1 of 2…")
    assert keyboard.reply(model(keyboard.prompt)).step["progress"].endswith("page 2 of 2…")
    assert not world.lines()
    keyboard.answer_all(model)
    assert [("schema" in ask, ask["model"]) for ask in keyboard.asked] == [(True, "")] * 2
    assert "Pass --run to the tests." in world.read(world.memory_md)
    assert "2 things to decide" in keyboard.said and "1 of 2" in keyboard.screen


def test_the_model_is_a_setting(world, keyboard, two_pages):
    world.settings("model: haiku\n")
    assert keyboard.type().step["ask"]["model"] == "haiku"


def test_with_nothing_to_judge_there_is_no_request_and_no_pane(keyboard):
    assert "no unread messages" in keyboard.type().said
    assert not keyboard.asked and "pane" not in keyboard.step


def test_the_typed_flags_reach_the_run(world, keyboard):
    world.write(world.errors, error())
    (entry,) = world.entries()
    keyboard.type(f"--global {entry['id']} --diff").answer_all(model)
    assert "Pass --run" in world.read(world.claude_md) and "\n+- " in keyboard.said


def test_a_run_after_a_dry_run_writes_the_preview_and_sends_nothing(world, keyboard, two_pages):
    keyboard.type("--dry-run").answer_all(model)
    assert "use pnpm here" in keyboard.said and "pane" not in keyboard.step
    assert (world.lines(), world.json("inbox")["items"]) == ([], [])
    keyboard.type()
    assert len(keyboard.asked) == 2 and "1 of 2" in keyboard.screen
    assert "Pass --run to the tests." in world.read(world.memory_md)


def test_a_dry_run_opens_no_pane_even_if_something_waits(keyboard):
    assert "pane" not in keyboard.hear("use pnpm here").type("--dry-run").step


@pytest.mark.parametrize(
    "reply, advice",
    [
        ({"reason": "api-error", "status": 429}, "Wait until the limit has passed"),
        ({"reason": "api-error", "status": 401}, "Run /login"),
        ({"reason": "api-error", "status": None, "error": "unknown"}, "Check your connection"),
        ({"reason": "aborted"}, "interrupted"),
        ({"reason": "empty-reply"}, "empty"),
    ],
)
def test_a_failed_request_loses_no_answered_page(world, keyboard, two_pages, reply, advice):
    second = keyboard.type().reply(model(keyboard.prompt)).prompt
    keyboard.fail(**reply)
    assert advice in keyboard.said and "/promote-memory again" in keyboard.said
    assert "page 2 of 2" in keyboard.said and not world.lines()
    assert keyboard.type().prompt == second
    keyboard.answer_all(model)
    assert "Pass --run to the tests." in world.read(world.memory_md)


def test_after_a_failed_dry_run_the_hint_is_a_dry_run(keyboard, two_pages):
    assert "/promote-memory --dry-run again" in keyboard.type("--dry-run").fail(status=529).said


def test_a_bad_request_is_tried_once_without_the_schema(keyboard, two_pages):
    keyboard.type().fail(reason="api-error", status=400)
    assert "schema" not in keyboard.step["ask"]
    assert "400" in keyboard.fail(reason="api-error", status=400).said


def test_a_refused_reply_is_sent_back_with_the_reason(world, keyboard, two_pages):
    first = keyboard.type().prompt
    keyboard.reply([{"id": "nothing", "do": "promote"}])
    assert keyboard.prompt.startswith(first) and "nothing is not an id" in keyboard.prompt
    assert "You replied" not in keyboard.reply(model(first)).prompt


def test_a_second_refusal_keeps_the_good_decisions(world, keyboard):
    say(world, "a", "03-02", "no, use pnpm here", "no, keep commits small")
    good, bad = sorted(rules_from(keyboard.type().prompt), key=lambda one: one["rule"])
    decisions = [good, {**bad, "quote": "words that nobody said"}]
    keyboard.reply(decisions).reply(decisions)
    assert len(keyboard.asked) == 2 and "did not pass the checks" in keyboard.said
    assert [item["text"] for item in world.json("inbox")["items"]] == ["keep commits small"]
    assert "use pnpm here" in keyboard.type().prompt


def test_a_candidate_that_the_model_never_decides_is_not_promoted(world, keyboard):
    world.write(world.errors, distinct_errors(2))
    first = cards_in(keyboard.type().prompt)[0]
    decisions = [{"id": first["id"], "do": "promote", "title": "A stall", "rule": first["fix"]}]
    keyboard.reply(decisions).reply(decisions)
    assert len(world.lines()) == 1, keyboard.step


def test_two_replies_in_prose_leave_the_page_unread(world, keyboard):
    say(world, "a", "03-02", "no, use pnpm here")
    first = keyboard.type().prompt
    assert "not valid JSON" in keyboard.reply("Sure!").reply("Gladly.").said
    assert keyboard.type().prompt == first


def test_a_journal_that_changed_meanwhile_is_not_written_to(world, keyboard, two_pages):
    keyboard.type()
    world.write(world.errors, error(fix="something else"))
    assert "has changed since" in keyboard.reply(model(keyboard.prompt)).said
    assert not world.lines()


def test_a_reply_is_never_taken_for_another_page(world, keyboard, two_pages):
    slow = keyboard.type().step
    keyboard.type().reply(model(keyboard.prompt))
    keyboard.step = slow
    assert "Another run" in keyboard.reply([]).said


def test_a_tidy_that_finds_nothing_says_so(world, keyboard):
    assert "Nothing loads" in keyboard.type(command="tidy-memory").said
    world.write("CLAUDE.md", "- Write short subjects\n")
    assert "Nothing to change" in keyboard.type(command="tidy-memory").reply([]).said
    assert "pane" not in keyboard.step
