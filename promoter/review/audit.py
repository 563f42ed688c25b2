"""What needs attention, each with the command that mends it."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from typing import Literal, NamedTuple

from promoter.hosts.claude_code import instructions
from promoter.hosts.claude_code.names import MEMORY_ON_HINT
from promoter.journal.entry import Notice
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Lesson
from promoter.review.outcomes import Outcome
from promoter.rules.coverage import is_in_older_section, note_link, older_sections
from promoter.rules.groups import Member
from promoter.rules.repeats import says_the_same
from promoter.store import faults
from promoter.workspace.lost_notes import damaged_lessons
from promoter.workspace.open_work import idle_days, recorded_entries, work_states
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.workspace import Workspace

FindingCode = Literal[
    "memory_off",
    "shadowed",
    "hook_fault",
    "bad_target",
    "line_missing",
    "past_cut",
    "not_loaded",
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
]


class Finding(NamedTuple):
    code: FindingCode
    id: str | None
    message: str
    fix: str


def findings(
    workspace: Workspace, lessons: list[Lesson], outcomes: dict[str, Outcome]
) -> list[Finding]:
    about_lessons = (
        found for one in lessons for found in _of_lesson(workspace, one, outcomes[one.id])
    )
    return [
        *_of_setup(workspace),
        *about_lessons,
        *_stray_lines(workspace),
        *_damaged_notes(workspace),
        *_dead_links(workspace),
        *_of_pairs(workspace),
        *_of_entries(workspace),
    ]


def is_loaded(workspace: Workspace, lesson: Lesson) -> bool:
    placement, project = workspace.lines.placement(lesson), workspace.project
    if lesson.target == TEAM and _agents_md_is_ignored(workspace):
        return False
    return bool(
        placement and placement.is_loaded and (lesson.target != PROJECT or project.memory_is_on)
    )


def early_hooks(workspace: Workspace) -> list[Notice]:
    """No finding, since the packages are installed by now, or this would not run."""
    state = workspace.project.state_dir
    early = (hook for hook, fault in faults.latest(state).items() if fault == faults.NOT_SET_UP)
    return [Notice(state, 1, f"the {hook} hook: {faults.NOT_SET_UP}") for hook in early]


def _of_setup(workspace: Workspace) -> Iterator[Finding]:
    project = workspace.project
    if not project.memory_is_on:
        message = "auto-memory is off, so MEMORY.md does not load"
        yield Finding("memory_off", None, message, MEMORY_ON_HINT)
    for path in project.shadowing_files():
        fix = f"mv {shlex.quote(path)} {shlex.quote(path + '.off')}"
        yield Finding("shadowed", None, f"the older plugin's {path} shadows ours", fix)
    for hook, message in faults.latest(project.state_dir).items():
        if message != faults.NOT_SET_UP:
            fix = "mend the cause; this clears when the hook next runs without it"
            yield Finding("hook_fault", hook, f"the {hook} hook failed: {message}", fix)
    for scope in (PROJECT, GLOBAL):
        if fault := (target := workspace.lines.target(scope)).fault:
            yield Finding("bad_target", None, f"{target.path}: {fault}", f"edit {target.path}")


def _of_lesson(workspace: Workspace, lesson: Lesson, outcome: Outcome) -> Iterator[Finding]:
    placement, project, name = workspace.lines.placement(lesson), workspace.project, lesson.id
    reword = f"promote-memory edit {name} --rule 'NEW WORDING'"
    if not placement:
        fix = f"promote-memory edit {name} --restore"
        yield Finding("line_missing", name, f'the line of "{lesson.title}" was removed', fix)
    elif not placement.is_loaded:
        message = f'"{lesson.title}" lies past the point where Claude Code cuts MEMORY.md'
        yield Finding("past_cut", name, message, "/tidy-memory, or shorten MEMORY.md above it")
    elif lesson.target == TEAM and _agents_md_is_ignored(workspace):
        message = "Claude Code ignores AGENTS.md in a project that has a CLAUDE.md"
        yield Finding("not_loaded", name, message, "add the line @AGENTS.md to CLAUDE.md")
    for path in lesson.cites if workspace.is_from_here(lesson) else ():
        if not any(
            os.path.exists(os.path.join(tree, path)) for tree in (project.tree, project.root)
        ):
            fix = f"promote-memory retire {name} --reason {shlex.quote(f'{path} is gone')}"
            yield Finding("path_gone", name, f'"{lesson.title}" cites {path}, which is gone', fix)
    if outcome.since_rewording:
        message = f'"{lesson.title}" {outcome}; reword it, or enforce it with a PreToolUse hook'
        yield Finding("recurring", name, message, reword)


def _stray_lines(workspace: Workspace) -> Iterator[Finding]:
    for lesson in workspace.lines.lessons.values():
        if lesson.retired and workspace.lines.stray_line(lesson):
            fix = f"promote-memory retire {lesson.id} --reason {shlex.quote(lesson.reason)}"
            yield Finding("retired_loads", lesson.id, f'"{lesson.title}" is back in MEMORY.md', fix)
        elif workspace.lines.stray_line(lesson):
            message = f'"{lesson.title}" is in MEMORY.md as well as in the team file'
            fix = f"promote-memory edit {lesson.id} --restore"
            yield Finding("loads_twice", lesson.id, message, fix)


def _damaged_notes(workspace: Workspace) -> Iterator[Finding]:
    for lesson in damaged_lessons(workspace):
        message = f'{lesson.path} can no longer be read as the note of "{lesson.title}"'
        yield Finding("bad_note", lesson.id, message, f"promote-memory edit {lesson.id} --restore")


def _dead_links(workspace: Workspace) -> Iterator[Finding]:
    memory = workspace.lines.target(PROJECT)
    for index in memory.layout.shown:
        for link in re.findall(r"\]\(([^()\s:#]{1,200}\.md)\)", memory.lines[index]):
            path = workspace.context.absolute(link, os.path.dirname(memory.path))
            if index not in memory.layout.fenced and not os.path.exists(path):
                message = f"MEMORY.md:{index + 1} links to {link}, which does not exist"
                fix = f"promote-memory edit {link} --restore"
                is_ours = link.startswith(("errors/", "learnings/"))
                yield Finding(
                    "dead_link",
                    link,
                    message,
                    fix if is_ours else f"remove line {index + 1} of {memory.path}",
                )


def _of_pairs(workspace: Workspace) -> Iterator[Finding]:
    rules = rules_in_force(workspace.lines)
    # The narrower lesson of a pair, or the newer, is the one to retire.
    ours = sorted((rule for rule in rules if rule.lesson), key=lambda rule: not _is_global(rule))
    theirs = [rule for rule in rules if not rule.lesson]
    for position, rule in enumerate(ours):
        for other in (*ours[:position], *theirs):
            is_only_here = _is_global(rule) and not other.lesson and other.scope != GLOBAL
            code: FindingCode
            if rule.contradicts(other):
                code, verb = "conflict", "contradicts"
            elif not is_only_here and _are_twins(rule, other):
                code, verb = "duplicate", "repeats"
            else:
                continue
            message = f'"{rule.text}" {verb} {other.where}: "{other.text}"'
            fix = f"promote-memory retire {rule.where} --reason {code}"
            yield Finding(code, rule.where, message, fix)


def _is_global(rule: Rule) -> bool:
    return bool(rule.lesson and rule.lesson.target == GLOBAL)


def _are_twins(rule: Rule, other: Rule) -> bool:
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
                "stale", entry.name, message, f"promote-memory retire {entry.name} --reason done"
            )
    for group in workspace.groups():
        for member in group.members if not group.lesson else ():
            if workspace.is_stranded(member.entry) and not _loads_all_the_same(workspace, member):
                message = "the older plugin promoted this to a MEMORY.md that is never loaded"
                fix = f"promote-memory apply {member.entry.handle}"
                yield Finding("stranded", member.entry.name, message, fix)


def _loads_all_the_same(workspace: Workspace, member: Member) -> bool:
    link = note_link(member.entry, workspace.kinds[member.entry.kind])
    sections = older_sections(workspace.lines.target(GLOBAL))
    return link in workspace.lines.target(PROJECT).document.text or is_in_older_section(
        member.gist, sections
    )


def _agents_md_is_ignored(workspace: Workspace) -> bool:
    return instructions.is_ignored_agents_md(workspace.project, workspace.files.target_path(TEAM))
