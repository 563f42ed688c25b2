"""Opens the state's SQLite files: private, versioned, and replaceable when damaged."""

from __future__ import annotations

import os
import time

from promoter import disk
from promoter.refusal import Refusal

try:
    # The same classes as in `sqlite3`, which also imports datetime: a tenth of a hook's time.
    import _sqlite3 as sqlite3
except ImportError:
    # The refusal waits for the first use, where a front end can show it.
    _HAS_SQLITE = False
    DatabaseError: type[Exception] = OSError
else:
    _HAS_SQLITE = True
    DatabaseError = sqlite3.Error

FORMAT = 3
_OTHER_PYTHON = "Set PROMOTER_PYTHON to another Python, or install promote-memory with one."
_NOT_DAMAGE = ("locked", "unable to open", "readonly", "disk I/O", "disk is full")
_FULL = (("database or disk is full",), ("disk I/O error",))
# By path: the file's stamp when this process last found it sound.
_found_sound: dict[str, tuple[int, ...]] = {}


def require_sqlite(oldest: tuple[int, ...] = ()) -> None:
    if not _HAS_SQLITE:
        raise Refusal("This Python was built without its sqlite3 module", _OTHER_PYTHON)
    if tuple(map(int, sqlite3.sqlite_version.split("."))) < oldest:
        needed = ".".join(map(str, oldest))
        message = f"This Python has SQLite {sqlite3.sqlite_version}; {needed} or later is needed"
        raise Refusal(message, _OTHER_PYTHON)


def connect(path: str, patience: float) -> sqlite3.Connection:
    """A new file is private. Only SQLite opens it: closing it elsewhere would drop its locks."""
    require_sqlite()
    if os.path.exists(path):
        return sqlite3.connect(path, timeout=patience)
    from promoter.store.files import private_folder

    private_folder(os.path.dirname(path))
    connection = sqlite3.connect(path, timeout=patience)
    try:
        os.chmod(path, 0o600)
    except OSError as error:
        connection.close()
        raise Refusal(
            f"The file system of {os.path.dirname(path)} refuses to make a file private",
            "Keep that folder on a file system that has permissions.",
            "not_writable",
        ) from error
    return connection


def is_busy(error: Exception) -> bool:
    return _HAS_SQLITE and isinstance(error, sqlite3.OperationalError) and "locked" in str(error)


def is_full(error: Exception) -> bool:
    """Before Python 3.11 an error has no code, only SQLite's fixed text for it."""
    return _HAS_SQLITE and isinstance(error, sqlite3.Error) and error.args[:1] in _FULL


class Database:
    """Reading creates nothing. A damaged file reads as empty, and writing sets it aside.

    An older format is upgraded in place for writing, and in a copy for reading.
    """

    def __init__(self, path: str, schema: str, writing: bool, patience: float = 30) -> None:
        require_sqlite()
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

    def work_on_a_copy(self) -> None:
        self.sql = _copy_in_memory(self.sql)

    def _upgrade(self, connection: sqlite3.Connection, version: int) -> None:
        """From that older format, inside a transaction."""

    def _connect(self, path: str, writing: bool) -> sqlite3.Connection:
        connection = connect(path, self._patience) if path else sqlite3.connect(":memory:")
        try:
            if self._checked_version(connection, writing) < FORMAT:
                connection = connection if writing else _copy_in_memory(connection)
                self._bring_up_to_date(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _bring_up_to_date(self, connection: sqlite3.Connection) -> None:
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            if 0 < (version := connection.execute("PRAGMA user_version").fetchone()[0]) < FORMAT:
                self._upgrade(connection, version)
            for statement in self._schema.split(";"):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {FORMAT}")

    def _checked_version(self, connection: sqlite3.Connection, writing: bool) -> int:
        version = int(connection.execute("PRAGMA user_version").fetchone()[0])
        if version > FORMAT:
            raise Refusal(
                f"{self.path} has format {version}, from a newer promote-memory",
                "Upgrade promote-memory. Or move that file away: no lesson is lost with it.",
            )
        # The check reads the whole file, which a run over all projects opens for each of them.
        stamp = disk.stamp(self.path)
        if writing or _found_sound.get(self.path) != stamp:
            if (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(" ".join(verdict.split())[:100])
            _found_sound[self.path] = stamp
        for table in self._schema.split("TABLE IF NOT EXISTS ")[1:] if version == FORMAT else ():
            connection.execute(f"SELECT * FROM {table.split()[0]} LIMIT 0")
        return version


def _copy_in_memory(connection: sqlite3.Connection) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:")
    connection.backup(copy)
    connection.close()
    return copy


def placeholders(values: list[str]) -> str:
    return ", ".join("?" * len(values))
