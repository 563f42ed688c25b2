"""Opens the state's SQLite files: private, versioned, and replaceable when damaged."""

from __future__ import annotations

import os
import time

# The same classes as in `sqlite3`, which also imports datetime: a tenth of a hook's time.
import _sqlite3 as sqlite3  # isort: skip

from promoter.refusal import Refusal

FORMAT = 1
DatabaseError = sqlite3.Error
_NOT_DAMAGE = ("locked", "unable to open", "readonly", "disk I/O", "disk is full")


class Database:
    """Reading creates nothing. A damaged file reads as empty, and writing sets it aside."""

    def __init__(self, path: str, schema: str, writing: bool, patience: float = 30) -> None:
        self.path, self.damage = path, ""
        self._schema, self._patience = schema, patience
        if os.path.exists(path) and not os.path.isfile(path):
            raise Refusal(f"{path} is not a regular file", "Move it away.")
        try:
            self.sql = self._connect(path if writing or os.path.exists(path) else "", writing)
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if any(cause in str(error) for cause in _NOT_DAMAGE):
                raise
            self.damage = f"The state database {path} is corrupt ({error}); no lesson is lost"
            if writing:
                aside = f"{path}.corrupt-{time.time_ns()}"
                os.replace(path, aside)
                self.damage += f". It was set aside as {os.path.basename(aside)}"
            self.sql = self._connect(path if writing else "", writing)

    def close(self) -> None:
        self.sql.close()

    def _connect(self, path: str, writing: bool) -> sqlite3.Connection:
        if path and not os.path.exists(path):
            from promoter.store.files import private_folder

            private_folder(os.path.dirname(path))
            os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
        connection = sqlite3.connect(path or ":memory:", timeout=self._patience)
        try:
            version = self._checked_version(connection)
        except (sqlite3.Error, UnicodeDecodeError, Refusal):
            connection.close()
            raise
        if version == 0 and path and not writing:
            connection.close()
            return self._connect("", writing)
        if version == 0:
            script = f"BEGIN IMMEDIATE; {self._schema} PRAGMA user_version = {FORMAT}; COMMIT;"
            connection.executescript(script)
        return connection

    def _checked_version(self, connection: sqlite3.Connection) -> int:
        version = int(connection.execute("PRAGMA user_version").fetchone()[0])
        if version > FORMAT:
            raise Refusal(
                f"{self.path} has format {version}, from a newer promote-memory",
                "Upgrade promote-memory. Or move that file away: no lesson is lost with it.",
            )
        if (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(" ".join(verdict.split())[:100])
        for table in self._schema.split(" EXISTS ")[1:] if version else ():
            connection.execute(f"SELECT * FROM {table.split()[0]} LIMIT 0")
        return version
