"""A user with past corrections and no journal, and a model that finds the rules in them."""

import json
import os

from evals.rig.api import text_in
from tests.talking import say

# Read on import, since a test has none of the caller's environment.
SKIP_NOTHING = os.environ.get("PROMOTER_SKIP_NOTHING")
PNPM, SQUASH, TABS = "Use pnpm, not npm.", "Squash commits before merging.", "Indent with tabs."
# What the user said, and the title and rule that the model makes of it.
CORRECTIONS = {
    "no, we use pnpm here, not npm": ("Installing packages", PNPM),
    "always squash commits before merging": ("Merging a branch", SQUASH),
    "we indent with tabs, remember that": ("Writing code", TABS),
}


def correct_claude(world, corrections=CORRECTIONS):
    """Each once and a day before the last, so that they wait in this order."""
    for number, words in enumerate(corrections):
        say(world, f"talk{number}", f"03-{9 - number:02}", words)


def rules_in(cards, corrections=CORRECTIONS):
    said = [card for card in cards if card.get("text") in corrections]
    return [
        {"id": card["id"], "do": "rule", "title": title, "rule": rule, "quote": card["text"]}
        for card in said
        for title, rule in [corrections[card["text"]]]
    ]


def page_in(request):
    return text_in(request["messages"])


def cards_in(request):
    return [json.loads(line) for line in page_in(request).split("\n") if line.startswith('{"id"')]


def reading(corrections=CORRECTIONS):
    """Answers a page that comes without tools."""
    return lambda request: json.dumps({"decisions": rules_in(cards_in(request), corrections)})


def next_conversation(world):
    """All that reaches the model when the user next says something."""
    return world.home.converse("hello", world.root).seen()


def with_tools(ui):
    return [request for request in ui.requests if request.get("tools")]
