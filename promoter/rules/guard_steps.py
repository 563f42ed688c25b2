"""Applies a guard to a conversation, call by call. The hook, the replay and the counts use this."""

from __future__ import annotations

from promoter.hosts.action import RAN
from promoter.rules.guard_matching import ALLOWED, MATCHED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from promoter.rules.guard_matching import Check, Meaning

    # Since the last occasion that went ahead: whether a file of `after_edit` was edited, and a bit
    # for each need that is met. Then whether the reminder was given.
    State = tuple[bool, int, bool]

AT_THE_START: State = (False, 0, False)


class Occasion:
    """A call on which the rule could be broken. `unmet` has the indexes of the missing needs."""

    __slots__ = ("fires", "unmet")

    def __init__(self, fires: bool, unmet: list[int]) -> None:
        self.fires, self.unmet = fires, unmet


def step(
    check: Check, state: State, meaning: Meaning, outcome: str
) -> tuple[State, Occasion | None]:
    """A call is judged as it was made, and only one that ran without failing changes anything."""
    was_edited, met, was_reminded = state
    role, met_before, met_after, is_edit = meaning
    guard, occasion = check.guard, None
    if role == MATCHED and (was_edited or not guard.get("after_edit")):
        unmet = [index for index in range(len(check.needs)) if not (met | met_before) >> index & 1]
        fires = bool(unmet or not check.needs) and not was_reminded
        was_reminded |= fires and bool(guard.get("remind"))
        occasion = Occasion(fires, unmet)
    elif role == ALLOWED and not (check.needs or guard.get("after_edit") or guard.get("remind")):
        occasion = Occasion(False, [])
    if outcome == RAN:
        if role == MATCHED:
            was_edited, met = False, 0
        if is_edit:
            # The commands come first among the needs, and must run again after an edit.
            commands = len(guard.get("needs", ()))
            was_edited, met = True, met >> commands << commands
        met |= met_after
    return (was_edited, met, was_reminded), occasion


def after_compaction(state: State) -> State:
    """Claude no longer has the reminder."""
    return (state[0], state[1], False)
