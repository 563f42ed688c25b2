"""Orders what the person typed by how likely it is to hold a lasting lesson. None is left out."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from promoter.hosts.conversation import Message
from promoter.text import words
from promoter.text.resemblance import Resemblance

_COMPARED_CHARACTERS = 500
# With fewer words than this, a message says too little to be a rule: "yes", "go on".
_ENOUGH_WORDS = 4
# Short texts resemble each other by chance, so a resemblance counts in full only from here.
_WORDS_TO_COMPARE = 12
_CUES = (
    r"(?i)\b(?:always|never|remember|prefer|don'?t|do not|instead|make sure|should|again"
    r"|from now on)\b|(?:CLAUDE|AGENTS)\.md|总是|不要|以后|记住|必须"
)
_KIND_WEIGHTS = {"rejection": 0.5, "approval": 0.25}
_CUE_WEIGHT, _LENGTH_WEIGHT = 0.15, 0.1


class _Said(NamedTuple):
    id: str
    conversation: str
    at: str
    terms: frozenset[str]
    is_feedback: bool
    own_score: float


def best_first(messages: Iterable[tuple[str, Message]]) -> list[str]:
    """The ids that the messages come with. Among equals, the newest is first."""
    alike: dict[frozenset[str], list[_Said]] = defaultdict(list)
    for name, message in messages:
        said = _said(name, message)
        alike[said.terms].append(said)
    resemblance = Resemblance(list(alike))
    conversations = [{said.conversation for said in group} for group in alike.values()]
    scored = []
    for index, (terms, group) in enumerate(alike.items()):
        weight = min(len(terms) / _WORDS_TO_COMPARE, 1)
        repetition = _repetition_score(resemblance, conversations, index) * weight
        for said in group:
            if len(conversations[index]) > 1 and said.is_feedback:
                score = said.own_score + 1
            else:
                # A prompt that is typed word for word, time after time, is a routine.
                score = (said.own_score + repetition) / max(len(group) - 1, 1)
            substance = min(len(said.terms) / _ENOUGH_WORDS, 1)
            scored.append((score * substance, said.at, said.id))
    return [name for _, _, name in sorted(scored, reverse=True)]


def _repetition_score(resemblance: Resemblance, conversations: list[set[str]], index: int) -> float:
    """How much a message resembles one that was worded otherwise in another conversation."""
    own = conversations[index]
    nearest = resemblance.nearest(index, 1, 0, lambda other: conversations[other] != own)
    return nearest[0][0] if nearest else 0


def _said(name: str, message: Message) -> _Said:
    text = message.text[:_COMPARED_CHARACTERS]
    terms = words.terms(text)
    score = (
        _KIND_WEIGHTS.get(message.kind, 0)
        + _CUE_WEIGHT * bool(re.search(_CUES, text))
        + _LENGTH_WEIGHT * min(len(terms) / 15, 1)
    )
    return _Said(
        name, message.conversation, message.at, terms, message.kind in _KIND_WEIGHTS, score
    )
