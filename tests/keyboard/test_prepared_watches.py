"""A rule that a run offers is counted as soon as it is kept."""

import pytest

from tests.at_the_keyboard import rules_from
from tests.talking import say
from tests.working import COMMIT, TESTED, counts, work

RULE = "run pytest before each commit"
WATCH = {"id": "w1", "do": "watch", "check": {"command": ["git commit"], "needs": ["pytest"]}}


def model_with(watches, trial=()):
    def model(prompt):
        if prompt.startswith("TRIAL"):
            return [*trial]
        return watches if prompt.startswith("WATCHES") else rules_from(prompt)

    return model


@pytest.fixture
def corrected(world, keyboard):
    work(world, "earlier", "03-01", COMMIT)
    say(world, "a", "03-02", f"no, {RULE}")
    world.on("2026-03-10")
    return keyboard.type()


def reasons(world):
    return [one["reason"] for one in world.json("status")["not_counted"]]


@pytest.mark.parametrize("key", "kgt")
def test_keeping_it_starts_the_count_with_no_further_request(world, corrected, key):
    corrected.answer_all(model_with([WATCH]))
    assert "now counted" not in corrected.said
    asked = len(corrected.asked)

    corrected.press(key)
    work(world, "later", "03-12", [*TESTED, *COMMIT])

    assert counts(world) == (1, 2)
    assert len(corrected.type().asked) == asked


@pytest.mark.parametrize(
    "model", [model_with([]), model_with([WATCH], [{"id": "t1", "do": "withdraw"}])]
)
def test_one_that_no_call_shows_is_not_asked_about_again(world, corrected, model):
    corrected.answer_all(model).press("k")
    assert reasons(world) == ["no_call_shows_it"]


def test_other_words_get_their_own_watch_in_the_next_run(world, corrected):
    corrected.answer_all(model_with([WATCH])).press("r").enter("Run mypy before each commit")
    assert reasons(world) == ["not_looked_at"]
    assert "Run mypy" in corrected.type().prompt


def test_a_page_that_depends_on_earlier_answers_has_no_number(corrected):
    assert corrected.step["progress"].endswith("page 1 of 1…")
    assert "page" not in corrected.reply(rules_from(corrected.prompt)).step["progress"]
