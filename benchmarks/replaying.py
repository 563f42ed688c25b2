"""Compares the replay's counts with those of checks that other code counted.

    python -m benchmarks.replaying CHECKS.json SAMPLES

SAMPLES has a folder for each repository, named like it, with a `home` and a `project`. They are
only read. CHECKS.json lists {"repo", "lesson", "check", "occasions", "fires"}. A check has a `kind`
and `starts_after`, the call that it is `on`, and perhaps `edits` and `needs`. The call and each
need list alternatives under `run`, `edit` or `tool`.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from promoter.conversations.guard_replay import past_occasions
from promoter.conversations.past_calls import PastOccasion
from promoter.hosts.claude_code.project import Project
from promoter.hosts.process import this_process
from promoter.lessons.guard import Guard, checked
from promoter.rules.guard_matching import Check
from promoter.workspace.workspace import Workspace

_OCCASIONS = {"run": "command", "edit": "path", "tool": "tool"}
_NEEDS = {"run": "needs", "edit": "needs_edit", "tool": "needs_tool"}


def guard_for(check: dict[str, Any]) -> Guard | None:
    """None if the flags cannot express it: it is about a turn's end, or about any word."""
    needs = [pair for need in check.get("needs", ()) for pair in need.items()]
    if check["kind"] == "after" or any(key not in _NEEDS for key, _ in needs):
        return None
    guard = {_OCCASIONS[key]: _named(key, names) for key, names in check["on"].items()}
    for key, names in needs:
        guard.setdefault(_NEEDS[key], []).append(" or ".join(_named(key, names)))
    edits = _named("edit", check.get("edits", []))
    return checked({**guard, "after_edit": edits, "remind": check["kind"] == "remind"})


def _named(key: str, names: list[str]) -> list[str]:
    """In a check's paths, `*` also matches a slash."""
    return [f"*{one}" if key == "edit" and one.startswith("*/") else one for one in names]


def occasions_of(guard: Guard, sample: Path, starts_after: str) -> list[PastOccasion]:
    with TemporaryDirectory() as cache:
        context = this_process({"HOME": str(sample / "home"), "XDG_CACHE_HOME": cache})
        workspace = Workspace(Project(context, str(sample / "project")))
        _, found = past_occasions(workspace, {"": Check(guard, is_global=False)})
    return [one for one in found[""] if one.call.at > starts_after]


def main(checks: str, samples: str) -> None:
    for row in json.loads(Path(checks).read_text()):
        theirs = f"{row['lesson']:20} theirs: {row['fires']:3} of {row['occasions']:3}"
        if guard := guard_for(row["check"]):
            sample = Path(samples).resolve() / row["repo"].rpartition("/")[2]
            ours = occasions_of(guard, sample, row["check"]["starts_after"])
            print(f"{theirs}   replay: {sum(one.fires for one in ours):3} of {len(ours):3}")
        else:
            print(f"{theirs}   the flags cannot express it")


if __name__ == "__main__":
    main(*sys.argv[1:])
