"""The steps that the owner has begun. Each has its own key, and acts at most once.

They are held in memory only, since one may hold a new token's secret.
"""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from promoter.refusal import Refusal
from promoter.verbs.inbox import Row
from promoter.web.actions import Press, Result
from promoter.web.proposals import Proposal

STEPS_KEPT = 200
SECRET_SECONDS = 300


@dataclass
class Outcome:
    """With a `refusal`, `changes` is a diff of what others wrote, and `item` is as it is now."""

    result: Result = field(default_factory=dict)
    refusal: Refusal | None = None
    changes: str = ""
    item: Row | None = None
    secret: str = ""
    at: float = 0


@dataclass
class Step:
    """`back` is the page on which the button stood."""

    press: Press
    back: str
    proposal: Proposal | None = None
    outcome: Outcome | None = None


class Steps:
    def __init__(self, now: Callable[[], float] = time.time) -> None:
        self._now, self._lock = now, threading.Lock()
        self._by_key: dict[str, Step] = {}

    def add(self, step: Step) -> str:
        key = secrets.token_urlsafe(16)
        with self._lock:
            self._by_key[key] = step
            if len(self._by_key) > STEPS_KEPT:
                del self._by_key[next(iter(self._by_key))]
        return key

    def get(self, key: str) -> Step | None:
        """It waits for a step that is being carried out."""
        with self._lock:
            for outcome in (step.outcome for step in self._by_key.values()):
                if outcome and self._now() - outcome.at > SECRET_SECONDS:
                    outcome.secret = ""
            return self._by_key.get(key)

    def use(self, key: str, act: Callable[[Proposal], Outcome]) -> None:
        """What was done is also the outcome of the same proposal in another tab."""
        with self._lock:
            step = self._by_key.get(key)
            if not step or step.outcome or not (step.proposal and step.proposal.plan_id):
                return
            step.outcome = outcome = act(step.proposal)
            outcome.at = self._now()
            for other in () if outcome.refusal else self._by_key.values():
                if not other.outcome and other.proposal and _is_same(other.proposal, step.proposal):
                    other.outcome = outcome


def _is_same(one: Proposal, other: Proposal) -> bool:
    return (one.press, one.plan_id) == (other.press, other.plan_id)
