"""What the pages show of a message, and steps that the user asks for as a routine."""

import json

from tests.at_the_keyboard import Keyboard, cards_in
from tests.talking import hear, say

CHANGELOG = {"do": "rule", "title": "Committing", "rule": "Update the changelog with each commit."}


def order(name, **more):
    return {"id": name, "quote": "update the changelog", "up_front": True, **more}


def said_in(world, conversation, day, words, is_up_front=True):
    say(world, conversation, day, f"{words} update the changelog")

    def decide(name):
        again = order(name(words), do="again", of=name("with each commit"))
        return [{**again, "up_front": is_up_front}]

    return hear(world, decide)


def headings(world):
    return [item["heading"] for item in world.json("inbox")["items"]]


def test_an_order_is_offered_once_it_recurs_and_never_promoted_unasked(world):
    say(world, "a", "03-02", "commit and update the changelog")
    hear(world, lambda name: [order(name("commit and"), **CHANGELOG)])
    assert headings(world) == []
    said_in(world, "b", "03-09", "push it, then")
    said_in(world, "c", "03-12", "finish up and")
    said_in(world, "d", "03-15", "you forgot to", is_up_front=False)
    world.ok("apply")
    assert (headings(world), world.lines()) == (["Said in 4 conversations"], [])
    said_in(world, "e", "03-19", "once more you did not", is_up_front=False)
    assert len(world.lines()) == 1


def test_an_order_in_two_conversations_of_one_run_is_only_offered(world):
    say(world, "a", "03-02", "commit and update the changelog")
    say(world, "b", "03-09", "push it, then update the changelog")
    first = lambda name: name("commit and")  # noqa: E731
    hear(
        world,
        lambda name: [
            order(first(name), **CHANGELOG),
            order(name("push it"), do="again", of=first(name)),
        ],
    )
    world.ok("apply")
    assert (headings(world), world.lines()) == (["Said in 2 conversations"], [])
    world.ok("inbox", "1", "drop")
    said_in(world, "c", "03-12", "finish up and")
    assert headings(world) == []


def test_pages_keep_the_order_of_time_and_bring_back_a_first_mention(world):
    say(world, "a", "03-02", "go through the staging bucket for uploads")
    say(world, "b", "03-05", *(f"look at widget{n} and gadget{n}" for n in range(59)))
    say(world, "c", "03-06", *(f"look at sprocket{n} and bolt{n}" for n in range(30)))
    say(world, "d", "03-09", "I said uploads go through the staging bucket")
    keyboard = Keyboard(world).type()
    times = [card["on"] for card in cards_in(keyboard.prompt)]
    assert times == sorted(times) and times[0] == "2026-03-02 23:00"
    earlier = keyboard.reply([]).prompt.partition("EARLIER\n")[2].split("\n")[0]
    assert json.loads(earlier)["id"] == "m1"
    rule = {"title": "Uploads", "rule": "Use the staging bucket.", "quote": "staging bucket"}
    again = {"id": "m91", "do": "again", "of": "m1", "quote": "staging bucket"}
    keyboard.reply([{"id": "m1", "do": "rule", **rule}, again])
    assert len(world.lines()) == 1
