"""Which lessons deserve the room first."""

from __future__ import annotations

from promoter.journal.vocabulary import Vocabulary
from promoter.rules.groups import Member

_PRIORITIES = {"critical": 3, "high": 2, "low": -1}
# People reword a lesson when they meet it again. Only a machine writes the same text this often.
MACHINE_COPIES = 5
FILLER = -10


def weight(members: list[Member], occurrences: int, vocabulary: Vocabulary) -> int:
    """Repeats and priority. Recency breaks ties, and needs no storing."""
    written = {member.entry.fields.get("priority", "") for member in members}
    priority = max([_PRIORITIES.get(vocabulary.priority(word), 0) for word in written])
    if all(member.gist.is_vague for member in members):
        return FILLER + priority
    if occurrences == 1:
        return priority
    texts = {tuple(member.gist.evidence.values()) for member in members}
    if len(members) >= MACHINE_COPIES * len(texts):
        return priority - 1
    return priority + 1 + 2 * min(occurrences - 1, 3)
