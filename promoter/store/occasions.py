"""Each occasion on which a counted rule was kept or broken. It outlives the host's transcripts."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Final, NamedTuple

from promoter.store.database import Database, placeholders

KEPT: Final = 0
KEPT_AFTER_A_DENIAL: Final = 1
BROKEN: Final = 2
BREACHES_KEPT = 5
# In seconds. Counting can do without the file, so it does not wait long for a lock.
_PATIENCE = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS occasions (
    rule TEXT, project TEXT, at TEXT, call TEXT, conversation TEXT, result INTEGER,
    PRIMARY KEY (rule, project, at, call)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS breaches (
    rule TEXT, project TEXT, at TEXT, shown TEXT, PRIMARY KEY (rule, project, at, shown));
CREATE TABLE IF NOT EXISTS counted (
    project TEXT, conversation TEXT, stamp TEXT, rules TEXT, PRIMARY KEY (project, conversation));
"""


class Row(NamedTuple):
    """`rule` is a digest of the check. `call` and `conversation` are digests too."""

    rule: str
    at: str
    call: str
    conversation: str
    result: int


def path_in(state_dir: str) -> str:
    return os.path.join(state_dir, "followed.db")


class Occasions(Database):
    """Of one project, under any of its `ids`. Unless it is `writing`, it works on a copy."""

    def __init__(self, path: str, ids: list[str], writing: bool) -> None:
        super().__init__(path, _SCHEMA, writing, _PATIENCE)
        if not writing:
            self.work_on_a_copy()
        self.sql.execute("PRAGMA synchronous = NORMAL")
        self._ids, self._here = ids, f"project IN ({placeholders(ids)})"

    def counted(self) -> dict[str, tuple[str, set[str]]]:
        """By conversation: the stamp of its files when it was read, and for which checks."""
        query = "SELECT conversation, stamp, rules FROM counted WHERE project = ?"
        rows = self.sql.execute(query, self._ids[:1])
        return {name: (stamp, set(rules.split())) for name, stamp, rules in rows}

    def add(
        self,
        counted: dict[str, tuple[str, set[str]]],
        rows: Iterable[Row],
        breaches: Iterable[tuple[str, str, str]],
    ) -> None:
        """A breach is its check, its time and the call as it is shown.

        A conversation may change its own results as it goes on, and a copy of it may not.
        """
        project = self._ids[0]
        with self.sql:
            self.sql.executemany(
                "INSERT INTO occasions VALUES (?, ?, ?, ?, ?, ?) "
                "ON CONFLICT (rule, project, at, call) DO UPDATE SET result = excluded.result "
                "WHERE conversation = excluded.conversation",
                ((row.rule, project, *row[1:]) for row in rows),
            )
            self.sql.executemany(
                "INSERT OR IGNORE INTO breaches VALUES (?, ?, ?, ?)",
                ((rule, project, *rest) for rule, *rest in breaches),
            )
            self.sql.execute(
                "DELETE FROM breaches WHERE rowid IN (SELECT rowid FROM breaches AS old "
                "WHERE project = ?1 AND (SELECT count(*) FROM breaches WHERE rule = old.rule "
                "AND project = ?1 AND at > old.at) >= ?2)",
                (project, BREACHES_KEPT),
            )
            self.sql.executemany(
                "REPLACE INTO counted VALUES (?, ?, ?, ?)",
                ((project, name, one[0], " ".join(one[1])) for name, one in counted.items()),
            )

    def of(self, rule: str) -> list[tuple[str, str, int]]:
        """Oldest first: when, the conversation, and the result."""
        query = (
            "SELECT at, min(conversation), min(result) FROM occasions "
            f"WHERE rule = ? AND {self._here} GROUP BY at, call ORDER BY at"
        )
        return self.sql.execute(query, [rule, *self._ids]).fetchall()

    def breaches_of(self, rule: str) -> list[tuple[str, str]]:
        query = (
            f"SELECT DISTINCT at, shown FROM breaches WHERE rule = ? AND {self._here} "
            f"ORDER BY at DESC LIMIT {BREACHES_KEPT}"
        )
        return self.sql.execute(query, [rule, *self._ids]).fetchall()
