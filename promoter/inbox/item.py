"""One thing that waits for the user's decision."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple

from promoter.store.plan import Plan
from promoter.text.document import digest

Kind = Literal[
    "rule", "fix", "conflict", "global", "team", "guard", "arrival", "tidy", "repair", "setting"
]


class Action(NamedTuple):
    """`label` names the effect. `plan` takes the user's own wording, which may be empty.

    An action that `runs_itself` is more than one plan, and has landed when `plan` returns.
    """

    label: str
    plan: Callable[[str], Plan]
    runs_itself: bool = False


class Side(NamedTuple):
    text: str
    place: str


class Item(NamedTuple):
    """`heading` says what sort of thing it is, and `where` where it would go or stands.

    `evidence` has the user's own words first. `wording` is what `reword` starts from, and
    `condition` says when the rule applies.
    `shows_diff` is set where the actions change existing text. Every item can also be dropped and
    postponed; dropping it `declines` these subjects for tidy, repair and status as well.
    `new_texts` are the words that a change would write, where `text` has only the old ones.
    `stands_for` is an item that is left out while this one is undecided.
    `decided_on` stands in for evidence that changes too often to bring a dropped item back.
    `slow_evidence` is gathered only when the item is shown, and is no part of a decision.
    `rule` is what `show` calls the rule that it is about, if that exists already.
    """

    id: str
    kind: Kind
    heading: str
    text: str
    evidence: list[str]
    actions: dict[str, Action]
    where: str = ""
    wording: str = ""
    suggested: str = ""
    sides: tuple[Side, ...] = ()
    shows_diff: bool = False
    declines: tuple[str, ...] = ()
    drop_label: str = "drop"
    condition: str = ""
    new_texts: tuple[str, ...] = ()
    stands_for: str = ""
    decided_on: str = ""
    slow_evidence: Callable[[], list[str]] = list
    rule: str = ""

    @property
    def all_evidence(self) -> list[str]:
        return [*self.evidence, *self.slow_evidence()]

    @property
    def evidence_digest(self) -> str:
        """A dropped item stays hidden until this changes."""
        evidence = [self.decided_on] if self.decided_on else self.evidence
        return digest(self.text, *evidence, *self.new_texts, length=8)
