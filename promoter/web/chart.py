"""Lays out a rule's occasions over time. All measures are percentages of the drawing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

_MOST_COLUMNS = 92
_NEAR = timedelta(31)
_UNITS = ((1, "day"), (7, "week"), (28, "four weeks"), (364, "52 weeks"))
_MARKS = {"written": "Written", "guarded": "Guard started", "unguarded": "Guard ended"}


class Column(NamedTuple):
    """`day` is its first. `up` is the height of what was kept, and `down` of what was broken."""

    day: date
    kept: int
    broken: int
    x: float
    up: float
    down: float


class Mark(NamedTuple):
    """A day that lies far from every occasion is drawn at the edge, and `is_outside`."""

    label: str
    day: date
    x: float
    is_outside: bool


class Chart(NamedTuple):
    """`axis` is the height at which kept meets broken."""

    first: date
    last: date
    unit: str
    width: float
    axis: float
    columns: list[Column]
    marks: list[Mark]


def chart_of(
    row: Mapping[str, Any],
    followed: Sequence[Mapping[str, Any]],
    guard_days: Sequence[Mapping[str, str]] = (),
) -> Chart | None:
    """It ends on the last occasion of any rule, not today, and so shows a quiet stretch."""
    days = [(day, n, kept) for text, n, kept in row["days"] if (day := _day(text))]
    if not days:
        return None
    named = [("written", row["written"] or ""), *((one["action"], one["on"]) for one in guard_days)]
    marked = [(_MARKS[name], day) for name, text in named if (day := _day(text))]
    ends = [day for one in followed for text, *_ in one["days"][-1:] if (day := _day(text))]
    own = [day for day, *_ in days]
    first, last = _range(min(own), max(own + ends), (day for _, day in marked))
    span = (last - first).days + 1
    step, unit = next((one for one in _UNITS if span <= one[0] * _MOST_COLUMNS), _UNITS[-1])
    width = 100 / -(-span // step)
    sums: dict[int, tuple[int, int]] = {}
    for day, occasions, kept in sorted(days):
        earlier = sums.get(index := (day - first).days // step, (0, 0))
        sums[index] = earlier[0] + kept, earlier[1] + occasions - kept
    up, down = (max(1, *side) for side in zip(*sums.values()))
    scale = 100 / (up + down)
    columns = [
        Column(first + timedelta(i * step), kept, broken, i * width, kept * scale, broken * scale)
        for i, (kept, broken) in sums.items()
    ]

    def mark(label: str, day: date) -> Mark:
        x = ((day - first).days + 0.5) / step * width
        return Mark(label, day, min(max(x, 0), 100), not first <= day <= last)

    return Chart(first, last, unit, width, up * scale, columns, [mark(*one) for one in marked])


def _range(first: date, last: date, marked: Iterable[date]) -> tuple[date, date]:
    near = [day for day in marked if first - day <= _NEAR and day - last <= _NEAR]
    return min([first, *near]), max([last, *near])


def _day(text: str) -> date | None:
    """A transcript's timestamp may be anything."""
    try:
        return date.fromisoformat(text[:10])
    except ValueError:
        return None
