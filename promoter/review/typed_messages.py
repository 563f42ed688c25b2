"""What the person typed in this project's conversations, the likeliest lessons first."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from promoter.hosts.claude_code.project import Project
from promoter.hosts.conversation import MessageKind
from promoter.review.conversation_index import ConversationIndex, messages_in, short_hash
from promoter.store import cache
from promoter.text.secrets import masked


class TypedMessage(NamedTuple):
    """`id` stays the same when a resumed conversation copies it. `text` and `call` are masked."""

    id: str
    conversation: str
    file: str
    line: int
    at: str
    text: str
    kind: MessageKind
    call: str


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
        return [
            TypedMessage(
                place.id,
                place.conversation,
                place.file,
                place.line,
                message.at,
                masked(message.text),
                message.kind,
                masked(message.call) if message.call else "",
            )
            for place, message in messages_in(places)
        ]

    def _ranked(self, project: Project) -> list[str]:
        """The words are read again whenever a message is new, so that none has to be kept."""

        def rank() -> list[str]:
            from promoter.review.message_ranking import best_first

            found = messages_in(list(self._places.values()))
            return best_first((place.id, message) for place, message in found)

        stamp = short_hash(" ".join(self._places))
        return list(cache.remembered(project.context, f"ranking {project.root}", stamp, rank))
