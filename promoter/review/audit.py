"""What needs attention, each with the command that mends it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import lru_cache

from promoter.editing.line_change import subject_of
from promoter.lessons.lesson import GLOBAL, PROJECT, SCOPES, TEAM, Lesson
from promoter.review.cited_paths import gone_paths
from promoter.review.dead_links import DeadLinks
from promoter.review.finding import Command, Finding, FindingCode
from promoter.review.guard_checks import advice_on_guards
from promoter.review.memory_index import advice_on_index
from promoter.review.moves import moves, shared_directory, stranded_memory
from promoter.review.orphans import orphans
from promoter.review.outcomes import Outcome
from promoter.review.said_again import advice_on_repeats
from promoter.review.secrets_and_repeats import secrets_and_repeats
from promoter.review.setup_checks import advice_on_setup, of_setup, why_not_loaded
from promoter.review.sync_checks import advice_on_sync, sync_conflicts
from promoter.rules.coverage import is_in_older_section, note_link, older_sections
from promoter.rules.groups import Member
from promoter.rules.repeats import says_the_same
from promoter.workspace.lost_notes import damaged_lessons
from promoter.workspace.open_work import idle_days, recorded_entries, work_states
from promoter.workspace.rules_in_force import Rule, rules_that_may_load
from promoter.workspace.workspace import Workspace

_WORST_FIRST = (
    "secret",
    "conflict",
    "past_cut",
    "said_again",
    "dead_import",
    "near_cut",
    "orphan",
    "dead_link",
    "path_gone",
    "duplicate",
    "prose",
    "long_line",
)


def findings(
    workspace: Workspace,
    lessons: list[Lesson],
    outcomes: dict[str, Outcome],
    stranded: dict[str, str] | None = None,
) -> list[Finding]:
    """A caller that audits many projects looks for `stranded` memory once."""
    about_lessons = (
        found for one in lessons for found in _of_lesson(workspace, one, outcomes[one.id])
    )
    found = [
        *of_setup(workspace),
        *moves(workspace, stranded_memory(workspace.project) if stranded is None else stranded),
        *shared_directory(workspace),
        *about_lessons,
        *_stray_lines(workspace),
        *_damaged_notes(workspace),
        *sync_conflicts(workspace),
        *(
            one
            for one in _dead_links(workspace).findings()
            if not (one.repair and _is_declined(workspace, one))
        ),
        *_of_pairs(workspace, in_targets=True),
        *_of_entries(workspace),
    ]
    return _with_fixes(workspace, [_located(workspace, one) for one in found])


def advice(workspace: Workspace) -> list[Finding]:
    """Like findings, but about text that is not ours, so `--check` ignores it. Worst first."""
    links = _dead_links(workspace)
    found = [
        *secrets_and_repeats(workspace),
        *links.advice(),
        *gone_paths(workspace),
        *advice_on_repeats(workspace),
        *_of_pairs(workspace, in_targets=False),
    ]
    if workspace.project.memory_is_on:
        found += advice_on_index(workspace)
    found = [one for one in found if not _is_declined(workspace, one)]
    if workspace.project.memory_is_on:
        found += orphans(workspace, links.new_places())
    found.sort(key=lambda one: _WORST_FIRST.index(one.code))
    first = (*advice_on_setup(workspace), *advice_on_sync(workspace), *advice_on_guards(workspace))
    return _with_fixes(workspace, [*first, *found])


@lru_cache(maxsize=1)
def _dead_links(workspace: Workspace) -> DeadLinks:
    """Both the findings and the advice need them."""
    return DeadLinks(workspace)


def _is_declined(workspace: Workspace, finding: Finding) -> bool:
    if not (workspace.holds and finding.file and finding.line):
        return False
    line = workspace.files.text(finding.file).split("\n")[finding.line - 1]
    return subject_of(finding.file, line) in workspace.holds


def _with_fixes(workspace: Workspace, found: list[Finding]) -> list[Finding]:
    managed = {one.file for one in workspace.loaded.files if one.scope == "managed"}
    fixed = []
    for one in found:
        if one.file in managed:
            one = one._replace(fix="ask the administrator of this file", repair=None)
        elif one.repair:
            one = one._replace(fix=Command("repair", one.repair.subject(workspace.files)))
        fixed.append(one)
    return fixed


def _located(workspace: Workspace, finding: Finding) -> Finding:
    """A finding about a lesson points to its line, or else to its note."""
    lesson = workspace.lines.lessons.get(finding.id or "")
    if finding.file or not lesson:
        return finding
    if placement := workspace.lines.placement(lesson):
        return finding._replace(
            file=workspace.lines.target(lesson.target).path, line=placement.row + 1
        )
    return finding._replace(file=lesson.path)


def _of_lesson(workspace: Workspace, lesson: Lesson, outcome: Outcome) -> Iterator[Finding]:
    placement, project, name = workspace.lines.placement(lesson), workspace.project, lesson.id
    reword = Command("edit", name, "--rule", "NEW WORDING")
    if not placement:
        fix = Command("edit", name, "--restore")
        file = os.path.basename(workspace.lines.target_of(lesson).path)
        why = "; it was removed, or this checkout does not have it yet" * (lesson.target == TEAM)
        yield Finding("line_missing", name, f'"{lesson.title}" has no line in {file}{why}', fix)
    elif not placement.is_loaded:
        message = f'"{lesson.title}" lies past the point where Claude Code cuts MEMORY.md'
        yield Finding("past_cut", name, message, "/tidy-memory, or shorten MEMORY.md above it")
    else:
        yield from why_not_loaded(workspace, lesson)
    for path in lesson.cites if workspace.is_from_here(lesson) else ():
        if not any(
            os.path.exists(os.path.join(tree, path)) for tree in (project.tree, project.root)
        ):
            fix = Command("retire", name, "--reason", f"{path} is gone")
            yield Finding("path_gone", name, f'"{lesson.title}" cites {path}, which is gone', fix)
    if outcome.since_rewording:
        message = f'"{lesson.title}" {outcome}; reword it, or let /promote-memory offer a guard'
        yield Finding("recurring", name, message, reword)


def _stray_lines(workspace: Workspace) -> Iterator[Finding]:
    for lesson in workspace.lines.lessons.values():
        if lesson.retired and workspace.lines.stray_line(lesson):
            fix = Command("retire", lesson.id, "--reason", lesson.reason)
            yield Finding("retired_loads", lesson.id, f'"{lesson.title}" is back in MEMORY.md', fix)
        elif workspace.lines.stray_line(lesson):
            message = f'"{lesson.title}" is in MEMORY.md as well as in the team file'
            fix = Command("edit", lesson.id, "--restore")
            yield Finding("loads_twice", lesson.id, message, fix)


def _damaged_notes(workspace: Workspace) -> Iterator[Finding]:
    for lesson in damaged_lessons(workspace):
        message = f'{lesson.path} can no longer be read as the note of "{lesson.title}"'
        yield Finding(
            "bad_note",
            lesson.id,
            message,
            Command("edit", lesson.id, "--restore"),
            lesson.path,
            1,
        )


def _of_pairs(workspace: Workspace, in_targets: bool) -> Iterator[Finding]:
    """A lesson against the rules in the files that we write, or against those in the others."""
    if not workspace.lessons:
        return
    targets = {workspace.files.target_path(scope) for scope in SCOPES}
    rules = rules_that_may_load(workspace.lines)
    # The narrower lesson of a pair, or the newer, is the one to retire.
    ours = sorted((rule for rule in rules if rule.lesson), key=lambda rule: not _is_global(rule))
    theirs = [rule for rule in rules if not rule.lesson and (rule.file in targets) == in_targets]
    for position, rule in enumerate(ours):
        for other in (*ours[: position * in_targets], *theirs):
            is_only_here = _is_global(rule) and not other.lesson and other.scope != GLOBAL
            code: FindingCode
            if rule.contradicts(other):
                code, verb = "conflict", "contradicts"
            elif not (is_only_here or other.is_deferred) and _are_duplicates(rule, other):
                code, verb = "duplicate", "repeats"
            else:
                continue
            message = f'"{rule.text}" {verb} {other.where}: "{other.text}"'
            fix = Command("retire", rule.where, "--reason", code)
            yield Finding(code, rule.where, message, fix)


def _is_global(rule: Rule) -> bool:
    return bool(rule.lesson and rule.lesson.target == GLOBAL)


def _are_duplicates(rule: Rule, other: Rule) -> bool:
    """Two errors may well share a fix as short as "restart it"."""
    is_specific = not other.lesson or len(rule.claim) > 24
    return says_the_same(rule.text, other.text) or (
        is_specific and says_the_same(rule.claim, other.claim)
    )


def _of_entries(workspace: Workspace) -> Iterator[Finding]:
    states = work_states(workspace)
    for entry in recorded_entries(workspace):
        if states[entry.handle] == "stale":
            message = f'"{entry.title}" is untouched for {idle_days(entry, workspace.today)} days'
            yield Finding(
                "stale",
                entry.name,
                message,
                Command("retire", entry.name, "--reason", "done"),
                entry.file,
                entry.line,
            )
    for group in workspace.groups():
        for member in group.members if not group.lesson else ():
            if workspace.is_stranded(member.entry) and not _is_in_an_older_section(
                workspace, member
            ):
                message = "the older plugin promoted this to a MEMORY.md that is never loaded"
                fix = Command("apply", member.entry.handle)
                yield Finding(
                    "stranded",
                    member.entry.name,
                    message,
                    fix,
                    member.entry.file,
                    member.entry.line,
                )


def _is_in_an_older_section(workspace: Workspace, member: Member) -> bool:
    link = note_link(member.entry, workspace.kinds[member.entry.kind])
    sections = older_sections(workspace.lines.target(GLOBAL))
    return link in workspace.lines.target(PROJECT).document.text or is_in_older_section(
        member.gist, sections
    )
