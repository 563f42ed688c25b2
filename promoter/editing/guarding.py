"""Starts and ends the guard of a rule: a lesson, or a line that is not ours."""

from __future__ import annotations

import os
import shlex

from promoter.editing.changeset import Changeset
from promoter.editing.suggesting import suggested
from promoter.editing.watching import watch_dropped, watch_of
from promoter.lessons.guard import Guard, as_flags, digest_of, has_needs, without_mode
from promoter.lessons.guard_words import what_it_does
from promoter.lessons.lesson import GLOBAL, PROJECT, Lesson, Scope
from promoter.refusal import Refusal
from promoter.store.accepted_guards import Accepted
from promoter.store.plan import Plan
from promoter.text.document import digest
from promoter.text.inert import inert_title
from promoter.workspace import guards, watches
from promoter.workspace.lookup import lesson_named
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.workspace import Workspace


def is_file_and_line(name: str) -> bool:
    _, colon, number = name.rpartition(":")
    return bool(colon) and number.isdecimal()


def lesson_to_guard(workspace: Workspace, name: str) -> Lesson:
    """For FILE:LINE it is a lesson with no line of its own, which may have no note yet."""
    if known := next(
        (one for one in guards.line_guards(workspace) if one.id.lower() == name.lower()), None
    ):
        return known
    if not is_file_and_line(name):
        return lesson_named(name, workspace.groups())
    file, _, number = name.rpartition(":")
    return lesson_for(workspace, rule_at(workspace, file, int(number)))


def lesson_for(workspace: Workspace, rule: Rule) -> Lesson:
    """The rule's own lesson, or else the one that only carries the guard of its line."""
    if rule.lesson:
        return rule.lesson
    guard_only = guards.line_guards(workspace)
    # By its words, since each worktree has the file under a path of its own.
    same = (one for one in guard_only if watches.name_for(one) == watches.name_for(rule))
    return next(same, None) or _guard_only_lesson(workspace, rule)


def guard_started(workspace: Workspace, lesson: Lesson, guard: Guard, tried: str) -> Plan:
    """`tried` is the replay's result, shown when the user is asked to approve."""
    accepted = guards.accepted(workspace).get(lesson.id)
    is_on = guard == lesson.guard and accepted == Accepted(digest_of(guard), is_wide=True)
    if is_on and not suggested(workspace.lines, lesson, guard).target:
        return Plan("guard", messages=(f"{lesson.id} has that guard already.",))
    changes, flags = _with_line_guards(workspace), shlex.join(as_flags(guard))
    changes.annotate(lesson._replace(guard=guard), "guarded", flags)
    changes.accept_guard(lesson, guard)
    is_bare_reminder = guard.get("remind") and not has_needs(guard)
    if watch_of(workspace, lesson) not in (None, without_mode(guard)) and not is_bare_reminder:
        # Counts come from the watch, so it is updated to the check that the user just chose.
        changes.offers.append(watches.watch(lesson, without_mode(guard)))
    where = "every project" if lesson.target == GLOBAL else "this project"
    effect = f"In {where}, it {what_it_does(guard)}."
    changes.messages.append(f"The guard of {lesson.id} is on. {effect}")
    if not workspace.settings["hooks"]["guards"]:
        changes.messages.append("But `hooks.guards` is false in your settings, so no guard runs.")
    changes.evidence += [effect, tried]
    return changes.plan("guard")


def guard_ended(workspace: Workspace, lesson: Lesson) -> Plan:
    changes = _with_line_guards(workspace)
    if lesson.guard:
        changes.annotate(lesson._replace(guard=None), "unguarded", "")
    changes.withdraw_guard(lesson.id)
    changes.withdraw_suggestion(lesson)
    changes.messages += [] if changes.messages else [f"{lesson.id} has no running guard."]
    return changes.plan("guard")


def guard_or_watch_ended(workspace: Workspace, lesson: Lesson) -> Plan:
    """Removes the guard and keeps the watch. With no guard, removes the watch."""
    has_guard = lesson.guard or lesson.id in guards.accepted(workspace)
    if watch_of(workspace, lesson) and not has_guard:
        return watch_dropped(lesson)
    return guard_ended(workspace, lesson)


def _with_line_guards(workspace: Workspace) -> Changeset:
    changes = Changeset(workspace)
    changes.include(guards.line_guards(workspace))
    return changes


def rule_at(workspace: Workspace, file: str, line: int) -> Rule:
    project = workspace.project
    starts = ("", project.tree, project.memory_dir, project.config)
    paths = [os.path.realpath(workspace.context.absolute(file, start)) for start in starts]
    path = next(filter(os.path.isfile, paths), "")
    for rule in rules_in_force(workspace.lines):
        if rule.line == line and os.path.realpath(rule.file) == path:
            return rule
    hint = (
        "Give a lesson's id, or the file and line of a rule that loads, such as CLAUDE.md:12. "
        "For a heading or a code block, give the line of the sentence that goes with it."
    )
    raise Refusal(f"No rule of yours loads from {file}:{line}", hint, "not_found")


def _guard_only_lesson(workspace: Workspace, rule: Rule) -> Lesson:
    target: Scope = GLOBAL if rule.scope == GLOBAL else PROJECT
    home = workspace.global_home if target == GLOBAL else workspace.project.memory_dir
    serial = digest(home, rule.file, rule.text, length=8)
    return Lesson(
        id=f"L-{serial}",
        path=os.path.join(home, guards.FOLDER, f"guard_{serial}.md"),
        kind="rule",
        title=inert_title(rule.text[:100]),
        rule=rule.text,
        target=target,
        project=workspace.project.root,
        project_id=workspace.project_id,
        promoted=workspace.context.clock.now(),
        evidence={},
        their_file=rule.file,
    )
