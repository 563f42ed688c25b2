"""What the person typed in this project's conversations, the likeliest lessons first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from promoter.conversations.conversation_index import ConversationIndex
from promoter.conversations.message_places import Place, place_of, short_hash
from promoter.hosts.claude_code import transcripts
from promoter.hosts.claude_code.lineage import rewound_spans
from promoter.hosts.claude_code.project import Project
from promoter.hosts.claude_code.transcripts import Position, Reader, Transcript
from promoter.hosts.codex import transcripts as codex
from promoter.hosts.codex.transcript_files import wrote
from promoter.hosts.conversation import Message, MessageKind
from promoter.store import cache
from promoter.text.secrets import masked

MAX_BEFORE_CHARACTERS = 240


class TypedMessage(NamedTuple):
    """`id` stays the same when a resumed conversation copies it. All words are masked.

    `before` is the end of what Claude last said or did, and is empty when there is a `call`.
    """

    id: str
    conversation: str
    file: str
    line: int
    at: str
    text: str
    kind: MessageKind
    call: str
    before: str = ""


class TypedMessages:
    """Brings the index up to date, within `seconds` and newest first. `ids` are best first."""

    def __init__(
        self,
        project: Project,
        seconds: float = float("inf"),
        index: ConversationIndex | None = None,
    ) -> None:
        index = index or ConversationIndex(project, seconds)
        self._places = index.places()
        self.ids: list[str] = self._ranked(project) if self._places else []
        self.unindexed_conversations = len({index.files[p].conversation for p in index.unindexed})

    def read(self, ids: Sequence[str]) -> list[TypedMessage]:
        """From the transcripts, in the order given. One that is gone by now is left out."""
        places = [self._places[name] for name in ids if name in self._places]
        return [_masked_message(place, message) for place, message in _messages_in(places)]

    def _ranked(self, project: Project) -> list[str]:
        """The words are read again whenever a message is new, so that none has to be kept."""

        def rank() -> list[str]:
            from promoter.conversations.message_ranking import best_first

            found = _messages_in(list(self._places.values()))
            return best_first((place.id, message) for place, message in found)

        stamp = short_hash(" ".join(self._places))
        return list(cache.remembered(project.context, f"ranking {project.root}", stamp, rank))


def said_since(
    transcript_path: str, conversation: str, position: tuple[int, int]
) -> tuple[list[TypedMessage], tuple[int, int]]:
    """What one live transcript has gained, and where to read on. The first position is (0, 0).

    A fork's marked copies are left out. Only the index knows a text that was sent again.
    """
    reader = Reader(Transcript(transcript_path, conversation), Position(*position), waits=True)
    messages = [item for item in reader if isinstance(item, Message) and not item.copied_from]
    spans = rewound_spans(reader.lineage.prompts)
    said: dict[str, TypedMessage] = {}
    for message in messages:
        if not any(message.offset in span for span in spans):
            place = place_of(message)
            said.setdefault(place.id, _masked_message(place, message))
    return list(said.values()), (reader.position.offset, reader.position.line)


def _masked_message(place: Place, message: Message) -> TypedMessage:
    transcript = Transcript(place.file, place.conversation)
    before = message.before or transcripts.before_at(transcript, place.before_offset)
    return TypedMessage(
        place.id,
        place.conversation,
        place.file,
        place.line,
        message.at,
        masked(message.text),
        message.kind,
        masked(message.call) if message.call else "",
        _end_of(masked(before)) if before else "",
    )


def _end_of(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= MAX_BEFORE_CHARACTERS else "…" + line[1 - MAX_BEFORE_CHARACTERS :]


def _messages_in(places: Sequence[Place]) -> Iterator[tuple[Place, Message]]:
    """Read back from the files. One that is no longer there is left out."""
    for place in places:
        transcript = Transcript(place.file, place.conversation)
        messages_at = codex.messages_at if wrote(transcript) else transcripts.messages_at
        for message in messages_at(transcript, place.offset):
            if short_hash(message.text) == place.wording:
                if place.kind != message.kind or place.call_offset >= 0:
                    call = transcripts.call_at(transcript, place.call_offset)
                    message = message._replace(kind=place.kind, call=call)
                yield place, message
                break
