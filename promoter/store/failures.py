"""In which conversations each failure was seen. Bounded, and apart from history so that a hook
never waits for a writer."""

from __future__ import annotations

import os

from promoter.context import Context
from promoter.store import identity
from promoter.store.database import Database, placeholders, require_sqlite

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

MAX_SIGHTINGS = 3000
MAX_REMARKS = 1000
_FIRST_WITH_UPSERT = (3, 24)
_SCHEMA = """
CREATE TABLE IF NOT EXISTS sightings (
    project TEXT, signature TEXT, conversation TEXT, first TEXT, last TEXT,
    UNIQUE (project, signature, conversation));
CREATE TABLE IF NOT EXISTS remarks (occasion TEXT, subject TEXT, UNIQUE (occasion, subject));
"""


class Failures(Database):
    """Changes are kept by `commit`."""

    def __init__(self, context: Context, writing: bool = False) -> None:
        self._context, self._writing = context, writing
        path = os.path.join(context.state_dir, "failures.db")
        super().__init__(path, _SCHEMA, writing, patience=2)
        # Counts are not worth a wait for the disk; a file that a power cut tears is set aside.
        self.sql.execute("PRAGMA synchronous = OFF")

    def _upgrade(self, connection: Connection, version: int) -> None:
        if version > 1:
            return
        from promoter.store.format_1 import upgrade_failures

        id_of = identity.id_for_writing if self._writing else identity.id_of
        upgrade_failures(connection, lambda root: id_of(self._context, root))

    def see(self, project_id: str, signature: str, conversation: str, at: str) -> None:
        require_sqlite(_FIRST_WITH_UPSERT)
        self.sql.execute(
            "INSERT INTO sightings VALUES (?, ?, ?, ?, ?) "
            "ON CONFLICT (project, signature, conversation) DO UPDATE "
            "SET first = min(first, excluded.first), last = max(last, excluded.last)",
            (project_id, signature, conversation, at, at),
        )

    def conversations(self, project_id: str, signature: str) -> int:
        rows, ids = self._of_project(project_id)
        query = f"SELECT count(DISTINCT conversation) FROM {rows} AND signature = ?"
        return int(self.sql.execute(query, (*ids, signature)).fetchone()[0])

    def recurring(self, project_id: str, conversation: str = "") -> dict[str, int]:
        """Signatures seen in two conversations or more; if one is given, it is among them."""
        rows, ids = self._of_project(project_id)
        query = (
            f"SELECT signature, count(DISTINCT conversation) AS seen FROM {rows} "
            "GROUP BY signature HAVING seen > 1 AND max(? IN ('', conversation)) ORDER BY seen DESC"
        )
        return dict(self.sql.execute(query, (*ids, conversation)))

    def sightings(self, project_id: str | None) -> list[tuple[str, str, str, str]]:
        """Signature, conversation, and first and last time; with no project, in every project."""
        rows, ids = ("sightings", []) if project_id is None else self._of_project(project_id)
        query = (
            f"SELECT signature, conversation, min(first), max(last) FROM {rows} "
            "GROUP BY signature, conversation ORDER BY min(rowid)"
        )
        return self.sql.execute(query, ids).fetchall()

    def _of_project(self, project_id: str) -> tuple[str, list[str]]:
        ids = identity.all_ids(self._context, project_id)
        return f"sightings WHERE project IN ({placeholders(ids)})", ids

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
