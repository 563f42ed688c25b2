"""`retire` and `edit`: the rest of a lesson's life. Nothing is deleted."""

from __future__ import annotations

import os
from contextlib import closing

from promoter import clock
from promoter.editing import budget, lesson_fields
from promoter.editing.changeset import Changeset
from promoter.hosts.claude_code.project import Project
from promoter.journal.entry import Entry
from promoter.journal.vocabulary import CLOSED
from promoter.lessons.lesson import Lesson
from promoter.refusal import Refusal
from promoter.rules.wording import label
from promoter.store.history import History
from promoter.store.plan import Event, Plan
from promoter.store.writer import carry_out
from promoter.text.inert import inert
from promoter.workspace.lookup import entry_named, lesson_named
from promoter.workspace.workspace import Workspace

MAX_RULE = 300
MAX_TITLE = 120


def retire(project: Project, name: str, reason: str) -> Plan:
    reason = inert(reason[:500]) or "no reason given"

    def make_plan() -> Plan:
        workspace = Workspace(project)
        changes = Changeset(workspace)
        if entry := _unpromotable(workspace, name):
            _close(changes, entry, reason)
            return changes.plan("retire")
        lesson = lesson_named(name, workspace.groups(), project.root)
        if lesson.retired and not changes.stray_line(lesson):
            changes.messages.append(f"{lesson.id} is retired, since {lesson.retired}.")
        else:
            changes.retire(lesson, reason)
            changes.messages.append(f"Retired {lesson.id}: {lesson.text}")
            changes.messages.append(f"Its note stays at {lesson.path}")
        return changes.plan("retire")

    return carry_out(project, lambda _: make_plan())


def edit(
    project: Project, name: str, title: str, rule: str, pinned: bool | None, restores: bool
) -> Plan:
    def make_plan() -> Plan:
        workspace = Workspace(project)
        changes = Changeset(workspace)
        if entry := _unpromotable(workspace, name):
            raise Refusal(
                f"{name} is a {entry.kind}, not a lesson", f"Edit {entry.file}:{entry.line}."
            )
        lost = _lost_note(workspace, name) if restores else None
        lesson = lost or lesson_named(name, workspace.groups(), project.root)
        if lost:
            changes.annotate(lost, "restored", "its note, from history")
        elif restores:
            _restore(changes, lesson)
        if title or rule:
            reword(changes, changes.lessons[lesson.id], title, rule, "by you")
        if pinned is not None and pinned != lesson.pinned:
            action = "pinned" if pinned else "unpinned"
            changes.annotate(changes.lessons[lesson.id]._replace(pinned=pinned), action, "by you")
        actions = ", ".join(event.action for event in changes.events) or "nothing to change"
        changes.messages.append(f"{lesson.id} ({actions}): {changes.lessons[lesson.id].text}")
        return changes.plan("edit")

    return carry_out(project, lambda _: make_plan())


def reword(changes: Changeset, lesson: Lesson, title: str, rule: str, reason: str) -> None:
    if len(rule) > MAX_RULE or len(title) > MAX_TITLE:
        raise Refusal(
            f"The wording of {lesson.id} is too long to load into every conversation",
            f"Keep the rule within {MAX_RULE} characters and the title within {MAX_TITLE}.",
        )
    rule = rule.strip() or lesson.rule
    # A title that only echoes the old rule would go on loading it.
    echoes = lesson.rule.startswith(lesson.title.rstrip("…"))
    title = title.strip() or (label(rule) if echoes else lesson.title)
    after = lesson_fields.worded(changes, lesson, (title, rule))
    if after.line != lesson.line:
        after = after._replace(reworded=clock.now())
    if after.rule != lesson.rule and lesson.lacks_a_fix:
        after = after._replace(evidence={**after.evidence, "fix": after.rule})
    if changes.placement(lesson):
        changes.put(after, "reworded", reason)
    else:
        changes.annotate(after, "reworded", reason)


def _restore(changes: Changeset, lesson: Lesson) -> None:
    placement = changes.placement(lesson)
    if placement and not placement.is_loaded:
        raise budget.OverBudget(
            f"The line of {lesson.id} is there, but past the point where MEMORY.md is cut",
            "Shorten MEMORY.md above it, by hand or with /tidy-memory.",
        )
    if not placement or placement.is_edited:
        changes.put(lesson._replace(retired="", reason=""), "restored", "by you")


def _unpromotable(workspace: Workspace, name: str) -> Entry | None:
    return entry_named(name, [e for e in workspace.entries if not workspace.kinds[e.kind].promote])


def _lost_note(workspace: Workspace, link: str) -> Lesson | None:
    path = os.path.join(workspace.project.memory_dir, link)
    if "/" not in link or os.path.exists(path):
        return None
    with closing(History(workspace.project.state_dir)) as history:
        states = [event.after for _, event in history.events() if event.after]
    lesson = next((state for state in reversed(states) if state.path == path), None)
    if not lesson:
        raise Refusal(f"History holds no note {link}", "Remove its line from MEMORY.md by hand.")
    return lesson


def _close(changes: Changeset, entry: Entry, reason: str) -> None:
    if entry.status in (*CLOSED, "resolved"):
        changes.messages.append(f"{entry.name} is closed already.")
        return
    changes.events.append(Event(entry.name, "closed", reason))
    changes.mark(entry, "done")
    changes.messages.append(f"Closed {entry.name}: {entry.title}")
