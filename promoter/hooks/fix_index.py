"""The known fixes, reduced to built-in types. Imported only when the index is stale."""

from __future__ import annotations

from functools import partial
from typing import Any

from promoter import disk
from promoter.hosts.claude_code.loaded_text import paths_that_matter
from promoter.hosts.claude_code.project import Project
from promoter.rules.matching import needles_of
from promoter.rules.team_errors import needles_of_line
from promoter.rules.wording import flattened
from promoter.store.memo import Memo
from promoter.text.inert import inert
from promoter.text.shorten import shortened
from promoter.workspace.next_entry import free_id, journal_of
from promoter.workspace.team_lessons import team_files, team_lessons
from promoter.workspace.workspace import Workspace

_FIX_LIMIT = 400


def fix_index(project: Project) -> dict[str, Any]:
    """`errors` holds needles, name and fix (empty if it has none yet); the best come first."""
    workspace = Workspace(project)
    live = {s.handle: one for one in workspace.lessons if not one.retired for s in one.sources}
    retired = {source.handle for one in workspace.lessons for source in one.sources} - set(live)
    errors = [
        (needles_of(lesson.evidence), lesson.id, "" if lesson.lacks_a_fix else lesson.text)
        for lesson in workspace.lessons
        if not lesson.retired and lesson.kind == "error"
    ]
    withdrawn, memo = [], Memo(project.context, f"fixes in {project.root}")
    for member in sorted(workspace.members, key=lambda member: member.entry.date, reverse=True):
        entry, gist = member.entry, member.gist
        if gist.needles:
            is_withdrawn = entry.status in ("rejected", "retired") or entry.handle in retired
            if is_withdrawn:
                withdrawn.append(entry.name)
            fix = "" if is_withdrawn or gist.is_garbled else gist.evidence.get("fix", "")
            caveat = " (not confirmed yet)" if fix and entry.status == "open" else ""
            row = (gist.needles, entry.name, memo.get(fix, partial(_on_one_line, fix)) + caveat)
            if fix and (lesson := live.get(entry.handle)) and not lesson.lacks_a_fix:
                row = (gist.needles, lesson.id, lesson.text)
            # An entry that was edited a moment ago knows better than its lesson.
            if fix and entry.status == "promoted" and entry.handle not in live:
                errors.insert(0, row)
            else:
                errors.append(row)
    memo.save()
    watched = (*paths_that_matter(project), *team_files(workspace))
    stamps = {path: disk.stamp(path) for path in watched if disk.is_inside(path, project.tree)}
    errors += [
        (needles_of_line(one.text, one.errors), inert(one.id), one.text)
        for one in team_lessons(workspace)
    ]
    kind = workspace.kinds["error"]
    return {
        "repository": stamps,
        "errors": errors,
        "withdrawn": withdrawn,
        "journal": journal_of(workspace, kind),
        "free_id": free_id(workspace, kind),
    }


def _on_one_line(fix: str) -> str:
    return inert(shortened(flattened(fix), _FIX_LIMIT))
