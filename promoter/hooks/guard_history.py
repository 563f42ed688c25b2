"""What a live conversation has done so far, for the guards that depend on it.

The transcript is the record, and each call reads on from where the last one stopped. But the host
writes it late. So each call that the hook lets pass is pending, and is taken to have run, until its
result shows or the failure hook reports it. With no transcript, the pending calls are the record.
"""

from __future__ import annotations

import os
import time

from promoter.hosts.action import COMPACTED, RAN
from promoter.hosts.claude_code.call_log import CallLog, files_of
from promoter.rules.guard_matching import MATCHED
from promoter.rules.guard_steps import AT_THE_START, Occasion, step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from promoter.hosts.claude_code.call_log import LoggedCall
    from promoter.hosts.claude_code.events import HookEvent
    from promoter.rules.guard_matching import Check, Meaning

    Meanings = dict[str, Meaning]

# The host has written everything about 250 ms later.
SECONDS_TO_CATCH_UP = 0.26
_PAUSE_SECONDS = 0.01
MOST_DENIALS_OF_A_CALL, MOST_DENIALS_IN_A_ROW = 2, 4
MOST_PENDING = 100


class History:
    """As `event` finds it. It reads on from `kept`, which is an earlier one's `progress`.

    `checks` are by a key that changes with the guard. `meanings_of` reads a past call.
    """

    def __init__(
        self,
        kept: dict[str, Any],
        event: HookEvent,
        transcript: str,
        checks: dict[str, Check],
        meanings_of: Callable[[LoggedCall], Meanings],
    ) -> None:
        self._event, self._transcript = event, transcript
        self._checks, self._meanings_of = checks, meanings_of
        self._reminded: dict[str, int] = kept.get("reminded", {})
        # Oldest first: the call's id, the subagent that made it, and what it means.
        self._pending: list[tuple[str, str, Meanings]] = kept.get("pending", [])
        is_read_anew = self.has_record() and kept.get("guards") != sorted(checks)
        read = {} if is_read_anew else kept
        self._log = CallLog(read.get("offsets", {}), read.get("unanswered", {}))
        self._states: dict[str, Any] = read.get("states", {})
        self._denials: dict[str, list[str]] = read.get("denials", {})
        self._compactions: int = read.get("compactions", 0)
        self._stalled_at: int = read.get("stalled_at", -1)

    def progress(self) -> dict[str, Any]:
        return {
            "guards": sorted(self._checks),
            "offsets": self._log.offsets,
            "unanswered": self._log.unanswered,
            "states": self._states,
            "denials": self._denials,
            "compactions": self._compactions,
            "stalled_at": self._stalled_at,
            "reminded": self._reminded,
            "pending": self._pending,
        }

    def has_record(self) -> bool:
        return os.path.exists(self._transcript)

    def fired(self, meanings: Meanings) -> dict[str, Occasion]:
        """The guards that object to the call, once the transcript has had time to catch up."""
        if self._transcript:
            self._read_new_calls()
            deadline = time.monotonic() + SECONDS_TO_CATCH_UP
            while self._is_in_doubt(meanings):
                if time.monotonic() > deadline:
                    self._stalled_at = self._size()
                    break
                time.sleep(_PAUSE_SECONDS)
                self._read_new_calls()
        return self._fired_so_far(meanings)

    def add_pending(self, meanings: Meanings) -> None:
        self._pending.append((self._event.call_name(), self._event.agent, meanings))
        if len(self._pending) > MOST_PENDING:
            self._apply(self._pending.pop(0)[2], RAN)

    def note_reminder(self, key: str) -> None:
        self._reminded[key] = self._compactions

    def note_denial(self, key: str) -> None:
        self._denials.setdefault(key, []).append(self._event.digest())

    def forget_denials(self, key: str) -> None:
        self._denials.pop(key, None)

    def is_looping(self, key: str) -> bool:
        """Claude may reword a call each time, so different ones count too."""
        denied = self._denials.get(key, [])
        is_repeated = denied.count(self._event.digest()) >= MOST_DENIALS_OF_A_CALL
        return is_repeated or len(denied) >= MOST_DENIALS_IN_A_ROW

    def _is_in_doubt(self, meanings: Meanings) -> bool:
        """Whether a result that is not written yet could change the answer."""
        fired = self._fired_so_far(meanings)
        if any(one.unmet for one in fired.values()):
            return True
        everything = [meant for _, _, meant in self._pending]
        return self._size() != self._stalled_at and any(
            self._judged(meanings, calls).keys() != fired.keys() for calls in ([], everything)
        )

    def _fired_so_far(self, meanings: Meanings) -> dict[str, Occasion]:
        # An agent's own earlier calls have ended, but another's may still be running.
        calls = [
            meant
            for call_id, agent, meant in self._pending
            if agent == self._event.agent or call_id not in self._log.unanswered
        ]
        fired = self._judged(meanings, calls)
        if not self.has_record():
            return fired
        # The user may have rejected a pending occasion, so a guard must fire either way.
        steps = [{key: one for key, one in meant.items() if one[0] != MATCHED} for meant in calls]
        return {key: one for key, one in self._judged(meanings, steps).items() if key in fired}

    def _judged(self, meanings: Meanings, earlier: Sequence[Meanings]) -> dict[str, Occasion]:
        fired = {}
        for key, meaning in meanings.items():
            check, state = self._checks[key], self._states.get(key, AT_THE_START)
            for meant in (call[key] for call in earlier if key in call):
                state, _ = step(check, state, meant, RAN)
            # A past call got a reminder only if the guard ran then, which only we can know.
            state = (*state[:2], self._reminded.get(key) == self._compactions)
            _, occasion = step(check, state, meaning, RAN)
            if occasion and occasion.fires:
                fired[key] = occasion
        return fired

    def _read_new_calls(self) -> None:
        endings = self._log.read(files_of(self._transcript), self._meanings_of)
        for _, call_id, meanings, outcome in endings:
            self._compactions += outcome == COMPACTED
            self._apply(meanings or {}, outcome)
            self._remove_from_pending(call_id)

    def _remove_from_pending(self, call_id: str) -> None:
        """Its agent's earlier calls go with it, or one that never shows would count for ever."""
        for index, (pending_id, agent, _) in enumerate(self._pending):
            if pending_id == call_id:
                others = [one for one in self._pending[:index] if one[1] != agent]
                self._pending = others + self._pending[index + 1 :]
                return

    def _apply(self, meanings: Meanings, outcome: str) -> None:
        for key in meanings.keys() & self._checks.keys():
            state = self._states.get(key, AT_THE_START)
            self._states[key], _ = step(self._checks[key], state, meanings[key], outcome)
            if meanings[key][0] == MATCHED and outcome == RAN:
                self.forget_denials(key)

    def _size(self) -> int:
        return sum(self._log.offsets.values())
