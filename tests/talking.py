"""A user who corrects Claude, and an agent that reads those messages."""

import json

from evals.rig.transcripts import typed

PNPM = {"do": "rule", "title": "Installing packages", "rule": "Use pnpm, not npm."}


def say(world, conversation, day, *texts):
    for minute, text in enumerate(texts):
        line = typed(text, cwd=str(world.root), timestamp=f"2026-{day}T23:{minute % 60:02}:59.000Z")
        world.append(world.memory.parent / f"{conversation}.jsonl", line)


def about(cards, words):
    """The name of the one card that holds these words."""
    (card,) = [card for card in cards if words in card.get("text", card.get("rule", ""))]
    return card.get("id") or card["at"]


def hear(world, decide, typed="", goes_on=False):
    """Answers the first page with `decide(card_id)`, and gives the report or the next page."""
    plan, cards, _ = world.brief(typed)
    decisions = decide(lambda words: about(cards, words))
    page = ("--page", 1) if goes_on else ()
    return world.ok("apply", "--plan", plan, *page, "--decisions", json.dumps(decisions))


def twice(name):
    first = name("we use pnpm")
    return [
        {"id": first, "quote": "we use pnpm", **PNPM},
        {"id": name("npm again"), "do": "again", "of": first, "quote": "npm again"},
    ]


def taught_twice(world):
    say(world, "a", "03-02", "no, we use pnpm here")
    say(world, "b", "03-09", "you ran npm again")
    return hear(world, twice)
