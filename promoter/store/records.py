"""Edits and events as JSON with named fields, so that a field can be added without a migration."""

from __future__ import annotations

from typing import Any

from promoter.lessons.lesson import Lesson, Source
from promoter.store.edit import Edit, Stretch
from promoter.store.plan import Event, Mark
from promoter.text.document import Splice


def as_record(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {name: as_record(field) for name, field in value._asdict().items()}
    return [as_record(item) for item in value] if isinstance(value, (list, tuple)) else value


def edit_from(record: dict[str, Any]) -> Edit:
    around = record.get("surroundings")
    return Edit(**record)._replace(
        splices=tuple(Splice(**one) for one in record["splices"]),
        surroundings=None if around is None else tuple(Stretch(**one) for one in around),
    )


def event_from(record: dict[str, Any]) -> Event:
    return Event(**record)._replace(
        before=record["before"] and _lesson_from(record["before"]),
        after=record["after"] and _lesson_from(record["after"]),
        marks=tuple(Mark(**mark) for mark in record["marks"]),
    )


def _lesson_from(record: dict[str, Any]) -> Lesson:
    sources = tuple(Source(**source) for source in record["sources"])
    return Lesson(**record)._replace(sources=sources, cites=tuple(record["cites"]))
