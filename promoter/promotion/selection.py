"""What the user, and then the agent, asked of a promotion."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from promoter.lessons.lesson import Scope


class Selection(NamedTuple):
    """With `ids`, only those are promoted. Naming an entry in any way overrides a hold."""

    ids: Sequence[str] = ()
    files: Sequence[str] = ()
    to_global: Sequence[str] = ()
    to_local: Sequence[str] = ()
    to_team: Sequence[str] = ()

    def as_flags(self) -> list[str]:
        flags = zip(("--from", "--global", "--local", "--team"), self[1:])
        return [*self.ids, *(f"{flag}={name}" for flag, names in flags for name in names)]


class Decision(NamedTuple):
    """The agent's decision on one group. `apart` means that it was found to repeat nothing.

    `suggests` is a wider target, which only the user can choose.
    """

    do: Literal["promote", "merge", "hold", "apart"]
    title: str = ""
    rule: str = ""
    suggests: Scope | None = None
    into: str = ""
    reason: str = ""
