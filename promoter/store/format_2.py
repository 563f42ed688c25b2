"""Gives the history of format 2 the fields that it had only as verbs' names and as prose."""

from __future__ import annotations

import json
import re
import sqlite3
from typing import Any

_COLUMNS = {
    "runs": ("actor TEXT", "origin TEXT", "is_approved INTEGER", "undo TEXT", "is_tidy INTEGER"),
    "events": ("action TEXT",),
}
_FILL_RUNS = """
UPDATE runs SET
    actor = CASE WHEN caller LIKE 'client %' THEN 'client' ELSE caller END,
    origin = CASE WHEN caller LIKE 'client %' THEN ltrim(substr(caller, 7)) ELSE '' END,
    is_approved = 0,
    undo = CASE
        WHEN verb = 'undo' THEN 'is_undo'
        WHEN verb = 'add' THEN 'when_named'
        WHEN verb IN ('review', 'background sync') THEN 'passed_over'
        ELSE 'plain' END,
    is_tidy = verb IN ('tidy', 'review')
"""
_MADE_WAY = r"(?:replaced by|moved to CLAUDE\.md as) (\S+)"


def upgrade_history(connection: sqlite3.Connection) -> None:
    """The column `caller` stays, unused: SQLite before 3.35 cannot drop one."""
    for table, columns in _COLUMNS.items():
        for column in columns:
            connection.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
    connection.execute("DROP INDEX IF EXISTS runs_by_verb")
    connection.execute(_FILL_RUNS)
    for row, text in connection.execute("SELECT rowid, event FROM events").fetchall():
        try:
            event = _event(json.loads(text))
        except (ValueError, TypeError, KeyError):
            # The row stays as it is, and is reported as damaged when it is needed.
            continue
        connection.execute(
            "UPDATE events SET action = ?, event = ? WHERE rowid = ?",
            (event["action"], json.dumps(event), row),
        )


def _event(event: dict[str, Any]) -> dict[str, Any]:
    made_way = event["action"] == "retired" and re.fullmatch(_MADE_WAY, event["reason"])
    return {
        **event,
        # It was written whoever acted.
        "reason": "" if event["reason"] == "by you" else event["reason"],
        "replaced_by": made_way[1] if made_way else "",
    }
