"""What another machine may only suggest: global lessons and guards, which need approval."""

from __future__ import annotations

import re
import shlex

from promoter.editing import budget
from promoter.editing.changeset import Changeset
from promoter.exchange.folder import Texts, changed_names, write_folder
from promoter.exchange.note_merge import NOTE_NAME, notes_in
from promoter.lessons.guard import as_flags
from promoter.lessons.lesson import GLOBAL, Lesson
from promoter.store.sync_state import CONFLICTS
from promoter.workspace import guards
from promoter.workspace.rules_in_force import rules_in_force
from promoter.workspace.workspace import Workspace


def global_part(texts: Texts) -> Texts:
    wanted = rf"{NOTE_NAME}|{CONFLICTS}/[^/]+"
    return {name: text for name, text in texts.items() if re.fullmatch(wanted, name)}


def changed_lessons(before: Texts, after: Texts) -> list[tuple[Lesson | None, Lesson | None]]:
    names = changed_names(before, after)
    old, new = (notes_in({n: side[n] for n in names if n in side}) for side in (before, after))
    return [
        (old[name].lesson if name in old else None, new[name].lesson if name in new else None)
        for name in {**old, **new}
    ]


def newly_guarded(before: Texts, after: Texts) -> list[Lesson]:
    return [
        new
        for old, new in changed_lessons(before, after)
        if new and new.guard and not new.retired and new.guard != (old and old.guard)
    ]


def end_guards(changes: Changeset, before: Texts, after: Texts) -> None:
    for old, new in changed_lessons(before, after):
        if old and old.guard and not (new and new.guard and not new.retired):
            changes.withdraw_guard(old.id)


def guards_stopped(workspace: Workspace, folder: str, before: Texts, after: Texts) -> list[Lesson]:
    """The guards that run in this project, and would not once its folder has changed so."""
    running = guards.running(workspace)
    stopped = {
        old.id
        for old, new in (changed_lessons(before, after) if running else ())
        if old and not (new and not new.retired and new.guard == old.guard)
    }
    if any(one.their_file for one in running):
        write_folder(changes := Changeset(workspace), folder, before, after)
        said = {rule.text for rule in rules_in_force(changes.lines)}
        stopped |= {one.id for one in running if one.their_file and one.rule not in said}
    return [one for one in running if one.id in stopped]


def about_guard(lesson: Lesson) -> str:
    assert lesson.guard
    return f"a guard for {lesson.id} ({lesson.text}): {shlex.join(as_flags(lesson.guard))}"


def about_global(before: Texts, after: Texts) -> list[str]:
    """Empty if no line of CLAUDE.md and no guard would change."""
    said = []
    for old, new in changed_lessons(before, after):
        was, now = _line(old), _line(new)
        if was != now:
            change = f"{was[2:]} -> {now[2:]}" if was and now else (was or now)[2:]
            said.append(
                f"global, {'changed' if was and now else 'gone' if was else 'new'}: {change}"
            )
        if new and new.guard and new.guard != (old and old.guard):
            said.append(about_guard(new))
        elif old and old.guard and not (new and new.guard):
            said.append(f"removal of {about_guard(old)}")
    return said


def rebuild_global_lines(changes: Changeset, before: Texts, after: Texts) -> None:
    """Only our block changes. The user's CLAUDE.md itself never travels."""
    first = target = changes.lines.target(GLOBAL)
    mine = [note.lesson for note in notes_in(before).values() if _line(note.lesson)]
    for old, new in changed_lessons(before, after):
        if _line(old) == _line(new):
            continue
        placement = old and target.locate(mine).get(old.id)
        line = "" if _line(new) in target.lines else _line(new)
        if placement and placement.is_ours and not placement.is_edited:
            row = placement.row
            target = target.replaced(row, line) if line else target.removed(row)
            continue
        if placement:
            where = f"{target.path}:{placement.row + 1}"
            changes.messages.append(f"{where} was edited here, so it stays as it is.")
        target = target.added(line) if line else target
    if target is not first:
        if len(target.document.text) > len(first.document.text):
            budget.check_usable(first, changes.workspace)
            budget.check_size(first, target, changes.workspace)
        changes.rewrite(target.path, target.document.text)
        changes.messages.append(f"Updated the lessons in {target.path}")


def _line(lesson: Lesson | None) -> str:
    if lesson and lesson.target == GLOBAL and not (lesson.retired or lesson.their_file):
        return lesson.line
    return ""
