"""Changes lines of the user's or of Claude's. No note is deleted, and no managed file touched."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence

from promoter import disk, git
from promoter.editing import budget, lesson_fields
from promoter.editing.changeset import Changeset
from promoter.editing.line_change import LineChange, subject_of
from promoter.lessons.lesson import GLOBAL, PROJECT, Lesson
from promoter.lessons.note import render_plain_note
from promoter.refusal import Refusal
from promoter.store.plan import Event, EventAction, Hold, Plan
from promoter.text.document import BOM
from promoter.text.inert import inert, inert_title, link_target
from promoter.text.secrets import masked

_ACTIONS: dict[str, EventAction] = {"reword": "reworded", "remove": "removed", "move": "moved"}


def change_lines(changes: Changeset, wanted: Sequence[LineChange]) -> None:
    """Call it before any lesson is changed, since line numbers are those of the files as read."""
    in_place = sorted((one for one in wanted if one.line), key=lambda one: -one.line)
    first_changed: dict[str, int] = {}
    index = changes.lines.target(PROJECT)
    for change in in_place:
        if max(change.line, change.last) >= first_changed.get(change.file, 2**31):
            message = f"Two changes touch {change.file}:{first_changed[change.file]}"
            raise Refusal(message, "Take one of them.")
        first_changed[change.file] = change.line
        _change_in_place(changes, change)
    if changes.lines.target(PROJECT).lines_cut > index.lines_cut:
        raise Refusal(
            "This would push a line of MEMORY.md past the cut, where it no longer loads",
            "Nothing was written. Make room first with /tidy-memory.",
            "over_budget",
        )
    for change in (one for one in wanted if not one.line):
        (_link if change.do == "link" else _lift)(changes, change)
    variables = changes.workspace.context.variables
    for path in first_changed:
        if git.is_tracked(os.path.realpath(path), variables):
            changes.messages.append(f"{path} is tracked by git, so others may get this change.")


def decline(changes: Changeset, subjects: Iterable[str]) -> None:
    changes.holds += [Hold(subject, "declined", "you left it as it is") for subject in subjects]


def with_question(plan: Plan) -> Plan:
    question = "\n".join(["Make this change to your files?", *plan.messages, plan.diff])
    return plan._replace(question=question if plan.diff else "")


def _change_in_place(changes: Changeset, change: LineChange) -> None:
    _check_is_editable(changes, change.file)
    text = changes.text(change.file)
    lines, rows = (
        text.removeprefix(BOM).split("\n"),
        slice(change.line - 1, change.last or change.line),
    )
    old = [line.removesuffix("\r") for line in lines[rows]]
    new = [change.text] if change.do == "reword" else []
    if change.do == "move":
        new = [_index_line(changes, change._replace(file=_new_note(changes, change, old)))]
    if change.do == "remove":
        # Its note is left unlinked on purpose now, and is no lost note.
        links = re.findall(r"\]\(([^()\s]+\.md)\)", "\n".join(old))
        paths = (
            changes.workspace.context.absolute(one, os.path.dirname(change.file)) for one in links
        )
        decline(changes, map(subject_of, paths))
    carriage = "\r" * lines[rows][-1].endswith("\r")
    ends_the_file = rows.stop >= len(lines)
    lines[rows] = [line + carriage for line in new]
    if ends_the_file and not new:
        # The line above keeps its whole line ending, and not just the CR of it.
        lines.append("")
    changes.rewrite(change.file, BOM * text.startswith(BOM) + "\n".join(lines))
    place = f"{os.path.basename(change.file)}:{change.line}"
    if change.do == "move":
        changes.messages.append(f"The text at {place} goes into a note, so it no longer loads.")
    changes.events.append(Event(place, _ACTIONS[change.do], masked(old[0])[:200]))


def _check_is_editable(changes: Changeset, path: str) -> None:
    workspace = changes.workspace
    if any(one.file == path and one.scope == "managed" for one in workspace.loaded.files):
        raise Refusal(f"{path} is managed", "Ask its administrator to change it.", "forbidden")
    document = workspace.files.document(path)
    if document and document.encoding != "utf-8":
        raise Refusal(f"{path} is not UTF-8 text", "Save it as UTF-8.")


def _new_note(changes: Changeset, change: LineChange, lines: list[str]) -> str:
    """Beside the index, so that the links in the moved text still lead where they did."""
    name = "_".join(re.findall(r"[^\W_]+", change.title.lower()))[:50] or "note"
    folder = changes.workspace.project.memory_dir
    taken = {known.lower() for known in disk.names(folder)}
    taken.update(kind.file for kind in changes.workspace.kinds.values())
    names = (f"{name}{f'_{n}' * (n > 1)}.md" for n in range(1, len(taken) + 100))
    paths = (os.path.join(folder, one) for one in names if one not in taken)
    path = next(path for path in paths if not changes.text(path))
    changes.rewrite(path, render_plain_note(name, inert(change.text), "\n".join(lines)))
    return path


def _index_line(changes: Changeset, change: LineChange) -> str:
    link = link_target(os.path.relpath(change.file, changes.workspace.project.memory_dir))
    description = f" — {inert(change.text)}" if change.text else ""
    return f"- [{inert_title(change.title)}]({link}){description}"


def _link(changes: Changeset, change: LineChange) -> None:
    index = changes.lines.target(PROJECT)
    longer = index.added(_index_line(changes, change))
    budget.check_usable(index, changes.workspace)
    budget.check_size(index, longer, changes.workspace)
    changes.rewrite(index.path, longer.document.text)
    changes.events.append(Event(os.path.basename(change.file), "linked", "nothing linked to it"))


def _lift(changes: Changeset, change: LineChange) -> None:
    """It becomes a lesson, so that it can be retired like any other. Claude's note stays."""
    workspace = changes.workspace
    lesson_id = lesson_fields.free_id(changes, change.file)
    lesson = Lesson(
        id=lesson_id,
        path=os.path.join(workspace.global_home, "learnings", f"learn_{lesson_id[2:]}.md"),
        kind="learning",
        title=inert_title(change.title),
        rule=inert(change.text),
        target=GLOBAL,
        project=workspace.project.root,
        project_id=workspace.project_id,
        promoted=workspace.context.clock.now(),
        evidence={"fix": inert(change.text)},
    )
    changes.put(lesson, "promoted", f"lifted from {os.path.basename(change.file)}")
    decline(changes, [subject_of(change.file)])
