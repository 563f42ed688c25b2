"""The public functions. Each returns what its verb prints under `--json`, or raises Refusal."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, Union

from promoter.editing import reversal as undoing
from promoter.hosts.claude_code.project import Project
from promoter.promotion import report
from promoter.promotion.selection import Selection
from promoter.refusal import Refusal
from promoter.verbs import apply as applying
from promoter.verbs import status as statuses

__all__ = ["Refusal", "apply", "plan", "status", "undo"]

_Path = Union[str, "os.PathLike[str]"]


def plan(
    project: _Path = ".",
    *,
    ids: Sequence[str] = (),
    files: Sequence[_Path] = (),
    to_global: Sequence[str] = (),
    to_local: Sequence[str] = (),
    to_team: Sequence[str] = (),
) -> dict[str, Any]:
    """The verdicts and the diff. Writes nothing."""
    place = Project(os.fspath(project))
    request = _request(ids, files, to_global, to_local, to_team)
    return report.as_json(applying.preview(place, request), place)


def apply(
    project: _Path = ".",
    *,
    ids: Sequence[str] = (),
    files: Sequence[_Path] = (),
    to_global: Sequence[str] = (),
    to_local: Sequence[str] = (),
    to_team: Sequence[str] = (),
) -> dict[str, Any]:
    """Promotes what qualifies, or the entries in `ids`."""
    place = Project(os.fspath(project))
    request = _request(ids, files, to_global, to_local, to_team)
    return report.as_json(applying.promote(place, request), place)


def undo(project: _Path = ".", *, id: str = "") -> dict[str, Any]:
    """Takes back the last run, or one lesson."""
    return report.changes_as_json(undoing.undo(Project(os.fspath(project)), id))


def status(project: _Path = ".") -> dict[str, Any]:
    """The paths in use, the lessons, and what needs attention."""
    return statuses.status(Project(os.fspath(project)))


def _request(*lists: Sequence[_Path]) -> Selection:
    for name, value in zip(Selection._fields, lists):
        if isinstance(value, str) or not isinstance(value, Sequence):
            raise Refusal(f"`{name}` is not a list", f"Pass {name}=[...], even for one.")
    return Selection(*([os.fspath(item) for item in value] for value in lists))
