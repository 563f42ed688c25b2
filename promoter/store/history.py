"""What each run did. A run is recorded before its first write, so a killed one can be finished."""

from __future__ import annotations

import json
import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from promoter import disk
from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import Lesson
from promoter.refusal import Refusal
from promoter.store import files, identity
from promoter.store.database import Database, DatabaseError, placeholders
from promoter.store.edit import REWRITTEN, Edit
from promoter.store.offers import ABOUT_WATCHES, Offer
from promoter.store.plan import IS_UNDO, Event, Hold, Plan, Reading, UndoPolicy
from promoter.store.records import as_record, edit_from, event_from
from promoter.store.relocation import Relocation
from promoter.text.document import digest
from promoter.text.secrets import masked

_SCHEMA = """
CREATE TABLE IF NOT EXISTS runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT, memory_dir TEXT, verb TEXT, day TEXT,
    is_done INTEGER, takes_back INTEGER, edits TEXT, root TEXT,
    actor TEXT, origin TEXT, is_approved INTEGER, undo TEXT, is_tidy INTEGER);
CREATE TABLE IF NOT EXISTS events (run INTEGER, subject TEXT, event TEXT, action TEXT);
CREATE TABLE IF NOT EXISTS holds (run INTEGER, handle TEXT, status TEXT, reason TEXT);
CREATE TABLE IF NOT EXISTS readings (
    run INTEGER, message TEXT, conversation TEXT, at TEXT, repeats TEXT);
CREATE TABLE IF NOT EXISTS offers (run INTEGER, item TEXT, kind TEXT, facts TEXT);
CREATE INDEX IF NOT EXISTS runs_by_root ON runs (root);
CREATE INDEX IF NOT EXISTS events_by_action ON events (action, run);
CREATE INDEX IF NOT EXISTS undoing_runs ON runs (takes_back, is_done);
"""
RECENT_RUNS = 300
# The run that has just left the recent ones, if it is one rewording that a later one replaced.
_OUTDATED = """
SELECT id FROM runs JOIN events AS old ON old.run = id
WHERE id = ? AND NOT is_tidy AND old.action = 'reworded'
AND (SELECT count(*) FROM events WHERE run = old.run) = 1
AND EXISTS (SELECT 1 FROM events WHERE action = old.action AND subject = old.subject AND run > id)
"""
_IN_FORCE = "is_done AND id NOT IN (SELECT takes_back FROM runs WHERE is_done AND takes_back > 0)"


class Run(NamedTuple):
    """`project` is an id. `root` tells the clones of one project apart. `verb` is only shown.

    `actor` is "user", "agent" or "client", and `origin` the name of a client or of another agent.
    `is_approved`: the user said yes to an agent's run.
    """

    id: int
    project: str
    root: str
    verb: str
    day: str
    actor: str
    origin: str
    is_approved: bool
    undo: UndoPolicy
    is_tidy: bool

    def is_by(self, context: Context) -> bool:
        return (self.actor, self.origin) == (context.caller, context.origin)


class History(Database):
    def __init__(self, context: Context, writing: bool = False) -> None:
        self._context, self._writing = context, writing
        super().__init__(os.path.join(context.state_dir, "history.db"), _SCHEMA, writing)

    def _upgrade(self, connection: Any, version: int) -> None:
        from promoter.store import format_1, format_2

        if version == 1:
            id_of = identity.id_for_writing if self._writing else identity.id_of
            format_1.upgrade_history(connection, lambda root: id_of(self._context, root))
        format_2.upgrade_history(connection)

    def begin(self, plan: Plan, project: Project) -> int:
        row = {
            "project": identity.id_for_writing(self._context, project.root),
            "root": storable(project.root),
            "memory_dir": storable(project.memory_dir),
            "verb": plan.verb,
            "day": self._context.clock.today(),
            "actor": self._context.caller,
            "origin": self._context.origin,
            "is_approved": plan.is_approved,
            "undo": plan.undo,
            "is_tidy": plan.is_tidy,
            "is_done": 0,
            "takes_back": plan.takes_back,
            "edits": self._stored(
                plan.edits if plan.undo == IS_UNDO else self._surrounded(plan, project)
            ),
        }
        with self.sql:
            values = ", ".join(f":{column}" for column in row)
            run = self.sql.execute(f"INSERT INTO runs ({', '.join(row)}) VALUES ({values})", row)
            events = [
                (run.lastrowid, e.subject, json.dumps(as_record(e)), e.action) for e in plan.events
            ]
            self.sql.executemany("INSERT INTO events VALUES (?, ?, ?, ?)", events)
            holds = [(run.lastrowid, *hold) for hold in plan.holds]
            self.sql.executemany("INSERT INTO holds VALUES (?, ?, ?, ?)", holds)
            readings = [(run.lastrowid, *reading) for reading in plan.readings]
            self.sql.executemany("INSERT INTO readings VALUES (?, ?, ?, ?, ?)", readings)
            offers = [(run.lastrowid, o.id, o.kind, json.dumps(o.facts)) for o in plan.offers]
            self.sql.executemany("INSERT INTO offers VALUES (?, ?, ?, ?)", offers)
        assert run.lastrowid
        return run.lastrowid

    def _surrounded(self, plan: Plan, project: Project) -> tuple[Edit, ...]:
        from promoter.store.surroundings import with_surroundings

        return tuple(
            with_surroundings(edit, project) if edit.role == REWRITTEN else edit
            for edit in plan.edits
        )

    def _stored(self, edits: tuple[Edit, ...]) -> str:
        """A file that is moved whole may hold a secret, which only an exact copy may keep."""
        text = json.dumps(as_record(edits))
        parts = (part for edit in edits if edit.role == REWRITTEN for part in edit.excerpts())
        if all(masked(part) == part for part in parts):
            return text
        name = f"{digest(text)}.json"
        files.write_private(self._kept(name), text.encode(), is_durable=True)
        return json.dumps(name)

    def _kept(self, name: str) -> str:
        return os.path.join(self._context.state_dir, "kept", "edits", name)

    def finish(self, run: int) -> None:
        with self.sql:
            self.sql.execute("UPDATE runs SET is_done = 1 WHERE id = ?", (run,))
        for (old,) in self.sql.execute(_OUTDATED, (run - RECENT_RUNS,)).fetchall():
            self.forget(old)

    def forget(self, run: int) -> None:
        with self.sql:
            for table in ("runs", "events", "holds", "readings", "offers"):
                column = "id" if table == "runs" else "run"
                self.sql.execute(f"DELETE FROM {table} WHERE {column} = ?", (run,))

    def unfinished(self) -> list[Run]:
        return self._runs("NOT is_done")

    def runs_in_force(self, root: str) -> list[Run]:
        """The runs made in this clone, here or before a move, that stand. Oldest first."""
        roots = list({storable(root), *(one.old_root for one in self._relocations.values())})
        runs = self._runs(f"root IN ({placeholders(roots)}) AND {_IN_FORCE}", *roots)
        return [run for run in map(self._relocated, runs) if run.root == storable(root)]

    def edits(self, run: int) -> list[Edit]:
        with self._reading():
            (edits,) = self.sql.execute("SELECT edits FROM runs WHERE id = ?", (run,)).fetchone()
            if isinstance(records := json.loads(edits), str):
                records = json.loads(disk.read_text(self._kept(records)) or "[]")
            found = [edit_from(edit) for edit in records]
        moved = self._relocations.get(run)
        return [edit._replace(path=moved.path(edit.path)) for edit in found] if moved else found

    def latest_states(self) -> dict[str, str]:
        """The fingerprint that a run last gave each file."""
        runs = self._runs("is_done")
        return {edit.path: edit.after for run in runs for edit in self.edits(run.id)}

    def events(self) -> list[tuple[Run, Event]]:
        rows = self.sql.execute(
            f"SELECT {', '.join(Run._fields)}, event FROM events JOIN runs ON run = id "
            "WHERE is_done ORDER BY events.rowid"
        )
        with self._reading():
            events = [(_run_from(run), event_from(json.loads(event))) for *run, event in rows]
        moved = self._relocations
        return [
            (self._relocated(run), moved[run.id].event(event)) if run.id in moved else (run, event)
            for run, event in events
        ]

    def as_written(self, lesson_ids: Collection[str]) -> dict[str, Lesson]:
        """Each lesson in the words that runs gave it, without any that they found in its note."""
        rows = self.sql.execute(
            "SELECT subject, event FROM events JOIN runs ON run = id "
            f"WHERE undo != '{IS_UNDO}' AND {_IN_FORCE} ORDER BY events.rowid"
        )
        with self._reading():
            events = [event_from(json.loads(text)) for name, text in rows if name in lesson_ids]
        written: dict[str, Lesson] = {}
        for event in events:
            if event.after and not event.before:
                written[event.subject] = event.after
            elif event.after and event.before and event.subject in written:
                written[event.subject] = event.applied_to(written[event.subject])
        return written

    def holds(self, project_id: str) -> dict[str, Hold]:
        ids = identity.all_ids(self._context, project_id)
        rows = self.sql.execute(
            "SELECT handle, status, reason FROM holds JOIN runs ON run = id "
            f"WHERE project IN ({placeholders(ids)}) AND {_IN_FORCE} ORDER BY run",
            ids,
        )
        return {row[0]: Hold(*row) for row in rows}

    def offers(self, project_id: str) -> list[Offer]:
        return self._offers(project_id, f"kind NOT IN {ABOUT_WATCHES} AND {{ours}}")

    def watches(self, project_id: str) -> list[Offer]:
        condition = f"kind IN {ABOUT_WATCHES} AND ({{ours}} OR kind = 'global_watch')"
        return self._offers(project_id, condition)

    def _offers(self, project_id: str, condition: str) -> list[Offer]:
        ids = identity.all_ids(self._context, project_id)
        condition = condition.format(ours=f"project IN ({placeholders(ids)})")
        rows = self.sql.execute(
            "SELECT item, kind, facts FROM offers JOIN runs ON run = id "
            f"WHERE {condition} AND {_IN_FORCE} ORDER BY offers.rowid",
            ids,
        )
        latest = {item: (kind, facts) for item, kind, facts in rows}
        with self._reading():
            return [Offer(item, kind, json.loads(facts)) for item, (kind, facts) in latest.items()]

    def readings(self, project_id: str) -> list[Reading]:
        ids = identity.all_ids(self._context, project_id)
        return self._readings(f"project IN ({placeholders(ids)})", *ids)

    def said_again(self) -> list[Reading]:
        """In every project, since a rule of the user's CLAUDE.md loads in them all."""
        return self._readings("repeats != ''")

    def _readings(self, condition: str, *values: str) -> list[Reading]:
        rows = self.sql.execute(
            f"SELECT {', '.join(Reading._fields)} FROM readings JOIN runs ON run = id "
            f"WHERE {condition} AND {_IN_FORCE}",
            values,
        )
        return [Reading(*row) for row in rows]

    def projects(self) -> dict[str, str]:
        """Each memory directory that was written to, with its project's folder."""
        return dict(self.sql.execute("SELECT DISTINCT memory_dir, root FROM runs"))

    def memory_dir_of(self, root: str) -> str:
        """The one that the last run in this folder wrote to, if there was any."""
        query = "SELECT memory_dir FROM runs WHERE root = ? ORDER BY id DESC LIMIT 1"
        return next((str(row[0]) for row in self.sql.execute(query, (storable(root),))), "")

    def undone_arrivals(self) -> dict[str, int]:
        """By memory directory: the latest undo of its first sync, or of a relink."""
        return dict(
            self.sql.execute(
                "SELECT memory_dir, max(id) FROM runs JOIN events ON run = takes_back "
                "WHERE is_done AND action IN ('joined', 'relinked') GROUP BY memory_dir"
            )
        )

    @cached_property
    def _relocations(self) -> dict[int, Relocation]:
        """By run, for those that a later relink took along."""
        relinks = self.sql.execute(
            "SELECT id, subject, root, memory_dir FROM runs JOIN events ON run = id "
            f"WHERE action = 'relinked' AND {_IN_FORCE} ORDER BY id"
        ).fetchall()
        found: dict[int, Relocation] = {}
        for relink, old_root, root, memory_dir in relinks:
            query = "SELECT id, memory_dir FROM runs WHERE is_done AND root = ? AND id < ?"
            for run, folder in self.sql.execute(query, (old_root, relink)):
                found.setdefault(run, Relocation(old_root, folder, old_root, folder))
            for run, earlier in found.items():
                if earlier.root == old_root:
                    found[run] = earlier._replace(root=root, memory_dir=memory_dir)
        return found

    def _relocated(self, run: Run) -> Run:
        moved = self._relocations.get(run.id)
        return run._replace(root=moved.root) if moved else run

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """SQLite cannot tell that the text in a row is damaged."""
        try:
            yield
        except (ValueError, TypeError, KeyError, DatabaseError) as error:
            hint = "Move it away. No lesson is lost with it, only the history."
            raise Refusal(f"The state database {self.path} is corrupt", hint) from error

    def _runs(self, condition: str, *values: str) -> list[Run]:
        query = f"SELECT {', '.join(Run._fields)} FROM runs WHERE {condition} ORDER BY id"
        return [_run_from(row) for row in self.sql.execute(query, values)]


def _run_from(row: Sequence[Any]) -> Run:
    run = Run(*row)
    return run._replace(is_approved=bool(run.is_approved), is_tidy=bool(run.is_tidy))


def storable(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()
