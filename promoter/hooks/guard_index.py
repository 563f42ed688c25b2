"""The guards that run, reduced to built-in types. Imported only when the index is stale."""

from __future__ import annotations

from typing import Any

from promoter import disk
from promoter.hosts.claude_code.loaded_text import paths_that_matter
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import GLOBAL
from promoter.rules.guard_matching import Check
from promoter.workspace import guards
from promoter.workspace.rule_context import in_full
from promoter.workspace.rules_in_force import rules_in_force
from promoter.workspace.watches import name_for
from promoter.workspace.workspace import Workspace


def guard_index(project: Project) -> dict[str, Any]:
    """`theirs` stamps the files that decide whether a guarded line of the user's still loads."""
    workspace = Workspace(project)
    files = [one.their_file for one in guards.line_guards(workspace) if one.guard]
    files += [project.memory_md, *paths_that_matter(project)] if files else []
    theirs = {path: disk.stamp(path) for path in files}
    running = guards.running(workspace) if workspace.settings["hooks"]["guards"] else []
    accepted = guards.accepted(workspace)
    has_lines = any(one.their_file for one in running)
    lines = {name_for(rule): rule for rule in rules_in_force(workspace.lines)} if has_lines else {}
    rows = [
        {
            "key": f"{one.id} {accepted[one.id].digest}",
            "id": one.id,
            "rule": in_full(workspace, line) if (line := lines.get(name_for(one))) else one.text,
            "guard": one.guard,
            "is_global": one.target == GLOBAL,
            "is_wide": accepted[one.id].is_wide,
            "words": Check(one.guard or {}, False, accepted[one.id].is_wide).command_words,
        }
        for one in running
    ]
    return {"guards": rows, "theirs": theirs}
