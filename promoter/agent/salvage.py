"""Saves the good decisions of an answer that was refused twice."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from promoter.agent.answers import Answers, BadAnswer, decisions_of
from promoter.text.secrets import masked

REFUSED = "refused"


def is_refused(answers: Answers, name: str) -> bool:
    return any(answers.get(one, {}).get("do") == REFUSED for one in (name, f"{name}+"))


def good_part(
    read: Callable[[str, Answers, bool], Answers], answer: str, earlier: Answers
) -> Answers:
    """The decisions that pass a page's `read`, and the others as refused."""
    pending = decisions_of(answer)
    good: list[Any] = []
    # A decision may rest on one that comes after it.
    for _ in range(2):
        for decision in list(pending):
            with suppress(BadAnswer):
                read(json.dumps([*good, decision]), earlier, True)
                good.append(decision)
                pending.remove(decision)
    refused = {masked(str(one.get("id"))[:100]): {"do": REFUSED} for one in pending}
    return {**refused, **read(json.dumps(good), earlier, True)}
