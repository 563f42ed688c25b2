"""One thing that needs attention."""

from __future__ import annotations

import shlex
from typing import Literal, NamedTuple

from promoter.editing.line_change import LineChange

TIDY = "/tidy-memory"

FindingCode = Literal[
    "memory_off",
    "hooks_off",
    "shadowed",
    "hook_fault",
    "bad_target",
    "line_missing",
    "past_cut",
    "not_loaded",
    "lesson_gone",
    "path_gone",
    "recurring",
    "retired_loads",
    "loads_twice",
    "bad_note",
    "dead_link",
    "conflict",
    "duplicate",
    "stale",
    "stranded",
    "moved",
    "shared_memory",
    "sync_conflict",
    "sync_failed",
    "sync_waiting",
    "not_synced",
    "said_again",
    "guard_not_accepted",
    "guard_lost",
    "guard_hit_often",
    "secret",
    "dead_import",
    "orphan",
    "near_cut",
    "long_line",
    "prose",
]


class Command(str):
    """A fix that is one command. It keeps its `words`, from the verb on, for a button."""

    words: tuple[str, ...]

    def __new__(cls, *words: str) -> Command:
        command = super().__new__(cls, shlex.join(("promote-memory", *words)))
        command.words = words
        return command


class Finding(NamedTuple):
    """With a `repair`, the fix is `promote-memory repair ID`, where ID is the repair's subject.

    `files` are all the files of a finding that sums up many.
    """

    code: FindingCode
    id: str | None
    message: str
    fix: str
    file: str | None = None
    line: int | None = None
    repair: LineChange | None = None
    files: tuple[str, ...] = ()
