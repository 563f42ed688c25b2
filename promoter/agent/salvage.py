"""Saves the good decisions of an answer that was refused twice."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from promoter.agent.answers import BadAnswer, decisions_of
from promoter.text.secrets import masked

if TYPE_CHECKING:
    from promoter.agent.protocol import Answers, Page

REFUSED = "refused"


def is_refused(answers: Answers, name: str) -> bool:
    return any(answers.get(one, {}).get("do") == REFUSED for one in (name, f"{name}+"))


def good_part(page: Page, answer: str, earlier: Answers) -> Answers:
    """The decisions that pass, and the others as refused."""
    pending = decisions_of(answer)
    good: list[Any] = []
    # A decision may rest on one that comes after it.
    for _ in range(2):
        for decision in list(pending):
            with suppress(BadAnswer):
                page.read(json.dumps([*good, decision]), earlier, True)
                good.append(decision)
                pending.remove(decision)
    refused = {masked(str(one.get("id"))[:100]): {"do": REFUSED} for one in pending}
    return {**refused, **page.read(json.dumps(good), earlier, True)}
