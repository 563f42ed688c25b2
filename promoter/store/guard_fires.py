"""How often each guard fired in each conversation. Bounded, and apart from the other databases
so that a denial never waits for their writers."""

from __future__ import annotations

import os

from promoter.context import Context
from promoter.store.database import Database

MAX_ROWS = 2000
_SCHEMA = """
CREATE TABLE IF NOT EXISTS fires (
    lesson TEXT, conversation TEXT, times INTEGER, last TEXT, UNIQUE (lesson, conversation));
"""


class GuardFires(Database):
    def __init__(self, context: Context, writing: bool = False) -> None:
        path = os.path.join(context.state_dir, "guard-fires.db")
        super().__init__(path, _SCHEMA, writing, patience=1)
        self.sql.execute("PRAGMA synchronous = OFF")

    def count(self, lesson_ids: list[str], conversation: str, at: str) -> None:
        """A replaced row gets the highest rowid, so the longest unused ones go first."""
        with self.sql:
            self.sql.executemany(
                "REPLACE INTO fires SELECT :id, :conversation, 1 + total(times), :at FROM fires "
                "WHERE lesson = :id AND conversation = :conversation",
                [{"id": one, "conversation": conversation, "at": at} for one in lesson_ids],
            )
            self.sql.execute(
                "DELETE FROM fires WHERE rowid <= "
                "(SELECT rowid FROM fires ORDER BY rowid DESC LIMIT 1 OFFSET ?)",
                (MAX_ROWS,),
            )

    def by_lesson(self) -> dict[str, list[tuple[int, str]]]:
        """For each conversation, how often and when last."""
        found: dict[str, list[tuple[int, str]]] = {}
        for lesson, times, last in self.sql.execute("SELECT lesson, times, last FROM fires"):
            found.setdefault(lesson, []).append((times, last))
        return found
