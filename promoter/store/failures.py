"""In which conversations each failure was seen. Bounded, and apart from history so that a hook
never waits for a writer."""

from __future__ import annotations

import os

from promoter.store.database import Database

MAX_SIGHTINGS = 3000
MAX_REMARKS = 1000
_SCHEMA = """
CREATE TABLE IF NOT EXISTS sightings (
    project TEXT, signature TEXT, conversation TEXT, first TEXT, last TEXT,
    UNIQUE (project, signature, conversation));
CREATE TABLE IF NOT EXISTS remarks (occasion TEXT, subject TEXT, UNIQUE (occasion, subject));
"""


class Failures(Database):
    """Changes are kept by `commit`."""

    def __init__(self, state_dir: str, writing: bool = False) -> None:
        super().__init__(os.path.join(state_dir, "failures.db"), _SCHEMA, writing, patience=2)
        # Counts are not worth a wait for the disk; a file that a power cut tears is set aside.
        self.sql.execute("PRAGMA synchronous = OFF")

    def see(self, root: str, signature: str, conversation: str, at: str) -> None:
        self.sql.execute(
            "INSERT INTO sightings VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (project, signature, conversation) DO UPDATE "
            "SET first = min(first, excluded.first), last = max(last, excluded.last)",
            (ascii(root), signature, conversation, at, at),
        )

    def conversations(self, root: str, signature: str) -> int:
        query = "SELECT count(*) FROM sightings WHERE project = ? AND signature = ?"
        return int(self.sql.execute(query, (ascii(root), signature)).fetchone()[0])

    def recurring(self, root: str, conversation: str = "") -> dict[str, int]:
        """Signatures seen in two conversations or more; if one is given, it is among them."""
        rows = self.sql.execute(
            "SELECT signature, count(*) FROM sightings WHERE project = ? GROUP BY signature "
            "HAVING count(*) > 1 AND max(? IN ('', conversation)) ORDER BY count(*) DESC",
            (ascii(root), conversation),
        )
        return dict(rows)

    def sightings(self, root: str | None) -> list[tuple[str, str, str, str]]:
        """Signature, conversation, and first and last time; with no root, in every project."""
        query = "SELECT signature, conversation, first, last FROM sightings WHERE ? OR project = ?"
        return self.sql.execute(query, (root is None, ascii(root))).fetchall()

    def is_first_remark(self, occasion: str, subject: str) -> bool:
        """True once for each pair, so that a hook says a thing only once."""
        query = "INSERT OR IGNORE INTO remarks VALUES (?, ?)"
        return bool(self.sql.execute(query, (occasion, subject)).rowcount)

    def commit(self) -> None:
        if not self.sql.in_transaction:
            return
        for table, age, most in (
            ("sightings", "last", MAX_SIGHTINGS),
            ("remarks", "rowid", MAX_REMARKS),
        ):
            excess = self.sql.execute(f"SELECT count(*) FROM {table}").fetchone()[0] - most
            if excess > 0:
                oldest = f"SELECT rowid FROM {table} ORDER BY {age} LIMIT {excess}"
                self.sql.execute(f"DELETE FROM {table} WHERE rowid IN ({oldest})")
        self.sql.commit()
