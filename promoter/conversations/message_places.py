"""Where each message lies, and which of several records of it is the one that counts."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timezone
from typing import NamedTuple

from promoter.hosts.conversation import Message, MessageKind

RESENT_WITHIN_SECONDS = 10 * 60
# The prompt history and a transcript stamp one message at slightly different moments.
_SAME_MOMENT_SECONDS = 1


class Place(NamedTuple):
    """Where a message lies. `wording` is a hash of its text. `moment` is in seconds, or 0."""

    id: str
    wording: str
    conversation: str
    file: str
    line: int
    offset: int
    kind: MessageKind
    call_offset: int
    before_offset: int
    moment: float
    uuid: str
    is_copy: bool


def short_hash(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()


def place_of(message: Message) -> Place:
    """A copy keeps the moment and the text, so the id is made of those."""
    wording = short_hash(message.text)
    second = message.at.partition(".")[0].removesuffix("Z")
    recorded = short_hash(message.recorded) if message.recorded else wording
    return Place(
        short_hash(f"{second or message.conversation} {recorded}"),
        wording,
        message.copied_from or message.conversation,
        message.file,
        message.line,
        message.offset,
        message.kind,
        message.call_offset,
        message.before_offset,
        _seconds(message.at),
        message.uuid,
        bool(message.copied_from),
    )


def without_copies(
    places: Iterable[Place], echoes: Collection[str], history: Sequence[Place]
) -> list[Place]:
    """Not every fork marks its copies, but the prompt history says where a text was typed."""
    prompts: dict[str, list[Place]] = defaultdict(list)
    for prompt in history:
        if prompt.conversation and prompt.moment:
            prompts[prompt.wording].append(prompt)

    def typed_in(place: Place) -> str:
        if place.wording not in prompts:
            return place.conversation
        near = [
            prompt.conversation
            for prompt in prompts[place.wording]
            if abs(prompt.moment - place.moment) <= _SAME_MOMENT_SECONDS
        ]
        return near[0] if near and place.conversation not in near else place.conversation

    found = [(place, typed_in(place)) for place in places if place.uuid not in echoes]
    found.sort(key=lambda pair: (pair[0].is_copy, pair[0].conversation != pair[1]))
    kept: dict[str, Place] = {}
    first_with: dict[tuple[str, str], str] = {}
    for place, conversation in found:
        if (
            not place.uuid
            or first_with.setdefault((place.uuid, place.wording), place.id) == place.id
        ):
            is_own = conversation == place.conversation
            kept.setdefault(
                place.id, place if is_own else place._replace(conversation=conversation)
            )
    return list(kept.values())


def without_resent(places: Collection[Place]) -> list[Place]:
    """Feedback on a call answers a new deed of Claude's, so it is never a text sent again."""
    last: dict[str, Place] = {}
    resent = set()
    for place in sorted((one for one in places if one.moment), key=lambda one: one.moment):
        first = last.get(place.wording)
        if (
            first
            and first.conversation != place.conversation
            and place.moment - first.moment <= RESENT_WITHIN_SECONDS
            and place.call_offset < 0
        ):
            resent.add(place.id)
        else:
            last[place.wording] = place
    return [place for place in places if place.id not in resent]


def _seconds(at: str) -> float:
    try:
        moment = datetime.fromisoformat(at.removesuffix("Z"))
    except ValueError:
        return 0
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
