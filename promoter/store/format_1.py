"""Reads what version 0.1 stored: lists in place of named fields, and paths in place of ids."""

from __future__ import annotations

import ast
import json
import sqlite3
from collections.abc import Callable
from typing import Any

_FIELDS = {
    "edit": "path role encoding before after splices",
    "splice": "start old new",
    "event": "subject action reason before after marks",
    "mark": "file handle had_status status",
    "lesson": "id path kind title rule target project promoted evidence sources cites weight "
    "pinned retired reason reworded team_file",
    "source": "handle id title_digest evidence_digest journal",
    "selection": "ids files to_global to_local to_team",
}


def upgrade_history(connection: sqlite3.Connection, id_of: Callable[[str], str]) -> None:
    for column in ("root", "caller"):
        connection.execute(f"ALTER TABLE runs ADD COLUMN {column} TEXT")
    connection.execute("UPDATE runs SET root = project, caller = 'user'")
    for (root,) in connection.execute("SELECT DISTINCT root FROM runs").fetchall():
        connection.execute("UPDATE runs SET project = ? WHERE root = ?", (id_of(root), root))
    for table, column, convert in (("runs", "edits", _edits), ("events", "event", _event)):
        for row, text in connection.execute(f"SELECT rowid, {column} FROM {table}").fetchall():
            try:
                record = json.dumps(convert(json.loads(text)))
            except (ValueError, TypeError, KeyError):
                # The row stays as it is, and is reported as damaged when it is needed.
                continue
            connection.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (record, row))


def upgrade_failures(connection: sqlite3.Connection, id_of: Callable[[str], str]) -> None:
    for (root,) in connection.execute("SELECT DISTINCT project FROM sightings").fetchall():
        connection.execute(
            "UPDATE OR REPLACE sightings SET project = ? WHERE project = ?",
            (id_of(ast.literal_eval(root)), root),
        )


def upgrade_ticket(ticket: dict[str, Any]) -> dict[str, Any]:
    named = {**ticket, "purpose": ticket["sort"], "directory": ticket["project"]}
    if "request" in ticket:
        named["selection"] = _named("selection", ticket["request"])
    if "answer" in ticket:
        named["decisions"] = {decision["id"]: decision for decision in json.loads(ticket["answer"])}
    if "drafts" in ticket:
        named["drafts"] = [{"title": title, "fields": fields} for title, fields in ticket["drafts"]]
    return named


def _named(record: str, values: list[Any]) -> dict[str, Any]:
    return dict(zip(_FIELDS[record].split(), values))


def _edits(rows: list[Any]) -> list[dict[str, Any]]:
    edits = (_named("edit", row) for row in rows)
    return [{**edit, "splices": [_named("splice", s) for s in edit["splices"]]} for edit in edits]


def _event(row: list[Any]) -> dict[str, Any]:
    event = _named("event", row)
    states = {side: event[side] and _lesson(event[side]) for side in ("before", "after")}
    return {**event, **states, "marks": [_named("mark", mark) for mark in event["marks"]]}


def _lesson(row: list[Any]) -> dict[str, Any]:
    lesson = _named("lesson", row)
    return {**lesson, "sources": [_named("source", source) for source in lesson["sources"]]}
