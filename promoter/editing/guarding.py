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


def lesson_to_guard(workspace: Workspace, name: str) -> Lesson:
    """For FILE:LINE it is a lesson with no line of its own, which may have no note yet."""
    if known := next(
        (one for one in guards.line_guards(workspace) if one.id.lower() == name.lower()), None
    ):
        return known
    file, colon, number = name.rpartition(":")
    if not (colon and number.isdecimal()):
        return lesson_named(name, workspace.groups())
    return lesson_for(workspace, rule_at(workspace, file, int(number)))


def lesson_for(workspace: Workspace, rule: Rule) -> Lesson:
    """The rule's own lesson, or else the one that only carries the guard of its line."""
    if rule.lesson:
        return rule.lesson
    carriers = guards.line_guards(workspace)
    # By its words, since each worktree has the file under a path of its own.
    same = (one for one in carriers if watches.name_for(one) == watches.name_for(rule))
    return next(same, None) or _carrier(workspace, rule)


def guard_started(workspace: Workspace, lesson: Lesson, guard: Guard, tried: str) -> Plan:
    """`tried` tells of its replay, and is shown if the user is asked."""
    accepted = guards.accepted(workspace).get(lesson.id)
    is_on = guard == lesson.guard and accepted == Accepted(digest_of(guard), is_wide=True)
    if is_on and not suggested(workspace.lines, lesson, guard).target:
        return Plan("guard", messages=(f"{lesson.id} has that guard already.",))
    changes, flags = _with_line_guards(workspace), shlex.join(as_flags(guard))
    changes.annotate(lesson._replace(guard=guard), "guarded", flags)
    changes.accept_guard(lesson, guard)
    is_bare_reminder = guard.get("remind") and not has_needs(guard)
    if watch_of(workspace, lesson) not in (None, without_mode(guard)) and not is_bare_reminder:
        # The counts go by the watch, and this check is the user's later word.
        changes.offers.append(watches.watch(lesson, without_mode(guard)))
    where = "every project" if lesson.target == GLOBAL else "this project"
    effect = f"In {where}, it {what_it_does(guard)}."
    changes.messages.append(f"The guard of {lesson.id} is on. {effect}")
    if not workspace.settings["hooks"]["guards"]:
        changes.messages.append("But `hooks.guards` is false in your settings, so none runs.")
    changes.evidence += [effect, tried]
    return changes.plan("guard")


def guard_ended(workspace: Workspace, lesson: Lesson) -> Plan:
    changes = _with_line_guards(workspace)
    if lesson.guard:
        changes.annotate(lesson._replace(guard=None), "unguarded", "")
    changes.withdraw_guard(lesson.id)
    changes.withdraw_suggestion(lesson)
    changes.messages += [] if changes.messages else [f"{lesson.id} has no guard that runs."]
    return changes.plan("guard")


def guard_or_watch_ended(workspace: Workspace, lesson: Lesson) -> Plan:
    """The guard goes first, and leaves the watch that it came from."""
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
    hint = "Give a lesson's id, or the file and line of a rule that loads, such as CLAUDE.md:12."
    raise Refusal(f"No rule of yours loads from {file}:{line}", hint, "not_found")


def _carrier(workspace: Workspace, rule: Rule) -> Lesson:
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
