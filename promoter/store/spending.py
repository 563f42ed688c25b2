"""What noticing has sent, for its daily cap and for `status`, and when it may send again."""

from __future__ import annotations

import os
import time
from typing import NamedTuple

from promoter import clock
from promoter.context import Context
from promoter.store.database import Database

DAYS_KEPT = 30
_FIRST_PAUSE, _LONGEST_PAUSE = 5 * 60, 4 * 3600
_SCHEMA = """
CREATE TABLE IF NOT EXISTS spent (
    day TEXT PRIMARY KEY, messages INTEGER, input_tokens INTEGER, output_tokens INTEGER);
CREATE TABLE IF NOT EXISTS pause (until REAL, seconds INTEGER, reason TEXT);
"""


class Spent(NamedTuple):
    messages: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Pause(NamedTuple):
    minutes_left: int
    reason: str


class Spending(Database):
    """For all projects together, since they share the user's plan."""

    def __init__(self, context: Context, writing: bool = False) -> None:
        self._today = context.clock.today()
        super().__init__(os.path.join(context.state_dir, "noticing.db"), _SCHEMA, writing)

    def reserve(self, messages: int, daily_cap: int) -> int:
        """How many of them may be sent. They count at once, since the answer may never come."""
        with self.sql:
            self.sql.execute("BEGIN IMMEDIATE")
            allowed = (
                0 if self.pause() else max(min(messages, daily_cap - self.today().messages), 0)
            )
            self._add(Spent(allowed))
        return allowed

    def answered(self, input_tokens: int, output_tokens: int) -> None:
        with self.sql:
            self._add(Spent(0, input_tokens, output_tokens))
            self.sql.execute("DELETE FROM pause WHERE until < ?", (time.time(),))

    def back_off(self, reason: str) -> None:
        """Twice as long as last time, until a request is answered again."""
        with self.sql:
            (last,) = self.sql.execute("SELECT total(seconds) FROM pause").fetchone()
            seconds = min(last * 2 or _FIRST_PAUSE, _LONGEST_PAUSE)
            self.sql.execute("DELETE FROM pause")
            row = (time.time() + seconds, seconds, reason)
            self.sql.execute("INSERT INTO pause VALUES (?, ?, ?)", row)

    def pause(self) -> Pause | None:
        now = time.time()
        rows = self.sql.execute("SELECT until, reason FROM pause WHERE until > ?", (now,))
        return next((Pause(int(until - now) // 60 + 1, reason) for until, reason in rows), None)

    def today(self) -> Spent:
        return self._in_days(1)

    def lately(self) -> Spent:
        return self._in_days(DAYS_KEPT)

    def _in_days(self, count: int) -> Spent:
        rows = self.sql.execute("SELECT * FROM spent")
        recent = [
            spent for day, *spent in rows if 0 <= clock.days_between(day, self._today) < count
        ]
        return Spent(*map(sum, zip(*recent)))

    def _add(self, spent: Spent) -> None:
        self.sql.execute("INSERT OR IGNORE INTO spent VALUES (?, 0, 0, 0)", (self._today,))
        self.sql.execute(
            "UPDATE spent SET messages = messages + ?, input_tokens = input_tokens + ?, "
            "output_tokens = output_tokens + ? WHERE day = ?",
            (*spent, self._today),
        )
        self.sql.execute(
            "DELETE FROM spent WHERE day < date(?, ?)", (self._today, f"-{DAYS_KEPT} days")
        )
