"""What a live conversation has done so far, for the guards that depend on it.

The transcript is the record, and each call reads on from where the last one stopped. But the host
writes it late. So the hook notes each call that it lets pass, and waits until that call's result
shows. For an agent whose transcript we cannot read, these notes are the record.
"""

from __future__ import annotations

import os
import time

from promoter.hosts.action import COMPACTED, RAN
from promoter.hosts.claude_code.call_log import CallLog, files_of
from promoter.rules.guard_matching import MATCHED
from promoter.rules.guard_steps import AT_THE_START, Occasion, step
from promoter.store import guard_progress
from promoter.store.lock import locked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from promoter.hosts.claude_code.call_log import LoggedCall
    from promoter.rules.guard_matching import Check, Meaning

    Meanings = dict[str, Meaning]

# The host has written everything about 250 ms later. A step that we saw is worth a longer wait.
SECONDS_BEFORE_DENYING, SECONDS_FOR_A_STEP = 0.28, 1.5
_PAUSE_SECONDS = 0.01
MOST_DENIALS_OF_A_CALL, MOST_DENIALS_IN_A_ROW = 2, 4


class History:
    """`checks` are by a key that changes with the guard. `meanings_of` reads a past call."""

    def __init__(
        self,
        state_dir: str,
        conversation: str,
        transcript: str,
        checks: dict[str, Check],
        meanings_of: Callable[[LoggedCall], Meanings],
    ) -> None:
        self._place, self._transcript = (state_dir, conversation), transcript
        self._checks, self._meanings_of = checks, meanings_of
        self._lock = locked(
            guard_progress.folder_in(state_dir), guard_progress.lock_name(conversation)
        )

    def __enter__(self) -> History:
        self._lock.__enter__()
        kept = guard_progress.load(*self._place)
        self._reminded: dict[str, int] = kept.get("reminded", {})
        self._awaited: dict[str, Meanings] = kept.get("awaited", {})
        if self._transcript and kept.get("guards") != sorted(self._checks):
            kept = {}
        self._log = CallLog(kept.get("offsets", {}), kept.get("unanswered", {}))
        self._states: dict[str, Any] = kept.get("states", {})
        self._denials: dict[str, list[str]] = kept.get("denials", {})
        self._compactions: int = kept.get("compactions", 0)
        self._stalled_at: int = kept.get("stalled_at", -1)
        return self

    def __exit__(self, *_: object) -> None:
        progress = {
            "guards": sorted(self._checks),
            "offsets": self._log.offsets,
            "unanswered": self._log.unanswered,
            "states": self._states,
            "denials": self._denials,
            "compactions": self._compactions,
            "stalled_at": self._stalled_at,
            "reminded": self._reminded,
            "awaited": self._awaited,
        }
        try:
            guard_progress.save(*self._place, progress)
        finally:
            self._lock.__exit__(None, None, None)

    def fired(self, call_id: str, meanings: Meanings) -> dict[str, Occasion]:
        """The guards that object to this call, once the transcript has caught up with it."""
        if not self._transcript:
            self._stop_awaiting()
            return self._judged(meanings)
        began = time.monotonic()
        self._awaited.pop(call_id, None)
        self._read_on()
        if not any(meaning[0] == MATCHED for meaning in meanings.values()):
            return {}
        if self._awaited and self._size() != self._stalled_at:
            has_step = any(one[2] or one[3] for m in self._awaited.values() for one in m.values())
            seconds = SECONDS_FOR_A_STEP if has_step else SECONDS_BEFORE_DENYING
            self._wait(began + seconds, lambda: bool(self._awaited))
            self._stalled_at = self._size() if self._awaited else -1
        self._stop_awaiting()
        self._wait(
            began + SECONDS_BEFORE_DENYING,
            lambda: any(one.unmet for one in self._judged(meanings).values()),
        )
        return self._judged(meanings)

    def let_pass(self, call_id: str, meanings: Meanings) -> None:
        self._awaited[call_id] = meanings

    def forget(self, call_id: str) -> None:
        """It failed, which only the agent's own hook tells where there is no transcript."""
        self._awaited.pop(call_id, None)

    def note_reminder(self, key: str) -> None:
        self._reminded[key] = self._compactions

    def note_denial(self, key: str, call: str) -> None:
        self._denials.setdefault(key, []).append(call)

    def is_looping(self, key: str, call: str) -> bool:
        """Claude may reword a call each time, so different ones count too."""
        denied = self._denials.get(key, [])
        return denied.count(call) >= MOST_DENIALS_OF_A_CALL or len(denied) >= MOST_DENIALS_IN_A_ROW

    def _judged(self, meanings: Meanings) -> dict[str, Occasion]:
        fired = {}
        for key, meaning in meanings.items():
            was_edited, met, _ = self._states.get(key, AT_THE_START)
            # A past call got a reminder only if the guard ran then, which only we can know.
            state = (was_edited, met, self._reminded.get(key) == self._compactions)
            _, occasion = step(self._checks[key], state, meaning, RAN)
            if occasion and occasion.fires:
                fired[key] = occasion
        return fired

    def _wait(self, deadline: float, is_needed: Callable[[], bool]) -> None:
        while is_needed() and time.monotonic() < deadline:
            time.sleep(_PAUSE_SECONDS)
            self._read_on()

    def _read_on(self) -> None:
        endings = self._log.read(files_of(self._transcript), self._meanings_of)
        for _, call_id, meanings, outcome in endings:
            self._awaited.pop(call_id, None)
            self._compactions += outcome == COMPACTED
            self._apply(meanings or {}, outcome)

    def _stop_awaiting(self) -> None:
        """A step that never showed is taken to have run, so that no call is denied falsely."""
        has_record = bool(self._transcript) and os.path.exists(self._transcript)
        for call_id, meanings in self._awaited.items():
            if call_id not in self._log.unanswered:
                steps = {key: one for key, one in meanings.items() if one[0] != MATCHED}
                self._apply(steps if has_record else meanings, RAN)
        self._awaited = {}

    def _apply(self, meanings: Meanings, outcome: str) -> None:
        for key in meanings.keys() & self._checks.keys():
            state = self._states.get(key, AT_THE_START)
            self._states[key], _ = step(self._checks[key], state, meanings[key], outcome)
            if meanings[key][0] == MATCHED and outcome == RAN:
                self._denials.pop(key, None)

    def _size(self) -> int:
        return sum(self._log.offsets.values())
