"""What each run did. A run is recorded before its first write, so a killed one can be finished."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from promoter import clock
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import unflatten
from promoter.refusal import Refusal
from promoter.store.database import Database, DatabaseError
from promoter.store.edit import Edit, unflatten_edit
from promoter.store.plan import Event, Hold, Mark, Plan

_SCHEMA = """
CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT, memory_dir TEXT, verb TEXT, day TEXT,
    is_done INTEGER, takes_back INTEGER, edits TEXT);
CREATE TABLE IF NOT EXISTS events (run INTEGER, subject TEXT, event TEXT);
CREATE TABLE IF NOT EXISTS holds (run INTEGER, handle TEXT, status TEXT, reason TEXT);
"""
_IN_FORCE = "is_done AND id NOT IN (SELECT takes_back FROM runs WHERE is_done)"


class Run(NamedTuple):
    id: int
    project: str
    verb: str
    day: str


class History(Database):
    def __init__(self, state_dir: str, writing: bool = False) -> None:
        super().__init__(os.path.join(state_dir, "history.db"), _SCHEMA, writing)

    def begin(self, plan: Plan, project: Project) -> int:
        places = (_storable(project.root), _storable(project.memory_dir))
        row = (*places, plan.verb, clock.today(), plan.takes_back, json.dumps(plan.edits))
        with self.sql:
            run = self.sql.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, 0, ?, ?)", row)
            events = [(run.lastrowid, event.subject, json.dumps(event)) for event in plan.events]
            self.sql.executemany("INSERT INTO events VALUES (?, ?, ?)", events)
            holds = [(run.lastrowid, *hold) for hold in plan.holds]
            self.sql.executemany("INSERT INTO holds VALUES (?, ?, ?, ?)", holds)
        assert run.lastrowid
        return run.lastrowid

    def finish(self, run: int) -> None:
        with self.sql:
            self.sql.execute("UPDATE runs SET is_done = 1 WHERE id = ?", (run,))

    def forget(self, run: int) -> None:
        with self.sql:
            for table, column in (("runs", "id"), ("events", "run"), ("holds", "run")):
                self.sql.execute(f"DELETE FROM {table} WHERE {column} = ?", (run,))

    def unfinished(self) -> list[Run]:
        return self._runs("NOT is_done")

    def runs_in_force(self, root: str) -> list[Run]:
        """The project's runs that have not been taken back, oldest first."""
        return self._runs(f"project = ? AND {_IN_FORCE}", _storable(root))

    def edits(self, run: int) -> list[Edit]:
        with self._reading():
            (edits,) = self.sql.execute("SELECT edits FROM runs WHERE id = ?", (run,)).fetchone()
            return [unflatten_edit(edit) for edit in json.loads(edits)]

    def events(self) -> list[tuple[Run, Event]]:
        rows = self.sql.execute(
            "SELECT id, project, verb, day, event FROM events JOIN runs ON run = id "
            "WHERE is_done ORDER BY events.rowid"
        )
        with self._reading():
            return [(Run(*row[:4]), _event(json.loads(row[4]))) for row in rows]

    def holds(self, root: str) -> dict[str, Hold]:
        rows = self.sql.execute(
            "SELECT handle, status, reason FROM holds JOIN runs ON run = id "
            f"WHERE project = ? AND {_IN_FORCE} ORDER BY run",
            (_storable(root),),
        )
        return {row[0]: Hold(*row) for row in rows}

    def projects(self) -> dict[str, str]:
        """Each memory directory that was written to, with its project."""
        return dict(self.sql.execute("SELECT DISTINCT memory_dir, project FROM runs"))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """SQLite cannot tell that the text in a row is damaged."""
        try:
            yield
        except (ValueError, TypeError, DatabaseError) as error:
            hint = "Move it away. No lesson is lost with it, only the history."
            raise Refusal(f"The state database {self.path} is corrupt", hint) from error

    def _runs(self, condition: str, *values: str) -> list[Run]:
        query = f"SELECT id, project, verb, day FROM runs WHERE {condition} ORDER BY id"
        return [Run(*row) for row in self.sql.execute(query, values)]


def _storable(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()


def _event(values: list[Any]) -> Event:
    subject, action, reason, before, after, marks = values
    before, after = (state and unflatten(state) for state in (before, after))
    return Event(subject, action, reason, before, after, tuple(Mark(*m) for m in marks))
