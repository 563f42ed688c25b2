"""Changes lines that the user or Claude wrote. No note is deleted, and no managed file touched."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence

from promoter import disk, git
from promoter.editing import budget, lesson_fields
from promoter.editing.changeset import Changeset
from promoter.editing.line_change import LineChange, subject_of
from promoter.lessons.lesson import GLOBAL, PROJECT, SCOPES, Lesson
from promoter.lessons.note import render_plain_note
from promoter.refusal import Refusal
from promoter.store.plan import Event, EventAction, Hold
from promoter.text.document import BOM, line_ending
from promoter.text.inert import inert, inert_title, link_target
from promoter.text.secrets import masked
from promoter.text.shorten import shortened
from promoter.workspace.short_paths import short_path
from promoter.workspace.workspace import Workspace

_NOTE_LINK = r"\]\(([^()\s]+\.md)\)"
_TOLD_LENGTH = 200
_ACTIONS: dict[str, EventAction] = {"reword": "reworded", "remove": "removed", "move": "moved"}


def change_lines(changes: Changeset, wanted: Sequence[LineChange]) -> None:
    """Call it before any lesson is changed, since line numbers are those of the files as read."""
    by_file: dict[str, list[LineChange]] = {}
    for change in (one for one in wanted if one.line):
        by_file.setdefault(change.file, []).append(change)
    index = changes.lines.target(PROJECT)
    for path, of_file in by_file.items():
        _change_file(changes, path, of_file)
    if changes.lines.target(PROJECT).lines_cut > index.lines_cut:
        raise Refusal(
            "This would push a line of MEMORY.md too far down to load",
            "Nothing was written. Make room first with /tidy-memory.",
            "over_budget",
        )
    for change in (one for one in wanted if not one.line):
        (_link if change.do == "link" else _promote_note_to_global)(changes, change)
    variables = changes.workspace.context.variables
    for path in by_file:
        if git.is_tracked(os.path.realpath(path), variables):
            changes.warn(f"{path} is tracked by git, so others may get this change.")


def decline(changes: Changeset, subjects: Iterable[str]) -> None:
    changes.holds += [Hold(subject, "declined", "you left it as it is") for subject in subjects]


def _change_file(changes: Changeset, path: str, wanted: list[LineChange]) -> None:
    from promoter.text.block_extents import Extents

    _check_is_editable(changes, path)
    text = changes.text(path)
    extents, lines = Extents(text), text.removeprefix(BOM).split("\n")
    ours = lesson_rows(changes.workspace, path)
    linking = {row for row, line in enumerate(lines) if re.search(_NOTE_LINK, line)}
    replaced: dict[int, list[str]] = {}
    removed: set[int] = set()
    for change in sorted(wanted, key=lambda one: -one.line):
        place = f"{short_path(changes.workspace.project, path)}:{change.line}"
        rows = range(change.line - 1, change.last or change.line)
        if change.do == "remove":
            rows = extents.whole(rows.start)
        elif change.do == "move":
            rows = extents.movable(rows, {*ours, *linking})
        if not rows or (change.do != "reword" and not ours.keys().isdisjoint(rows)):
            message = f"The text at {place} belongs with a line that has to stay"
            raise Refusal(message, "Nothing was written. Change it by hand.")
        old = [line.removesuffix("\r") for line in lines[rows.start : rows.stop]]
        # A list may go together with its lead-in, though each was named.
        for row in rows:
            if row in replaced and not (change.do == "remove" and row in removed):
                raise Refusal(f"Two changes touch {path}:{row + 1}", "Choose one of them.")
            replaced[row] = []
        if change.do == "remove":
            removed.update(rows)
            _leave_unlinked(changes, path, old)
        elif change.do == "move":
            headings = [old[row - rows.start] for row in extents.headings_still_needed(rows)]
            note = change._replace(file=_new_note(changes, change, old))
            link = _index_line(changes, note)
            is_under_them = bool(headings) and headings[0] == old[0]
            replaced[rows.start] = [*headings, link] if is_under_them else [link, *headings]
            changes.warn(f"The text at {place} goes into a note, so it no longer loads.")
        else:
            replaced[rows.start] = [change.text]
        words = masked(change.text if change.do == "reword" else old[0]).strip()
        told = shortened(re.sub(r"^[-*+] +", "", words), _TOLD_LENGTH)
        changes.events.append(Event(place, _ACTIONS[change.do], told))
    replaced = {**{row: [] for row in extents.emptied_lead_ins(removed)}, **replaced}
    changes.rewrite(path, BOM * text.startswith(BOM) + _with_rows(lines, replaced))


def lesson_rows(workspace: Workspace, path: str) -> dict[int, str]:
    """The lesson whose line each of our rows in a file is."""
    targets = (one for one in map(workspace.lines.target, SCOPES) if one.path == path)
    placements = (one for target in targets for one in workspace.lines.placements(target).items())
    return {placement.row: name for name, placement in placements if placement.is_ours}


def _with_rows(lines: list[str], replaced: dict[int, list[str]]) -> str:
    pieces = []
    for row, line in enumerate(lines):
        end = "\r" * line.endswith("\r") + "\n" * (row + 1 < len(lines))
        if row not in replaced:
            pieces.append(line.removesuffix("\r") + end)
        elif replaced[row]:
            pieces.append((end or line_ending("\n".join(lines))).join(replaced[row]) + end)
    return "".join(pieces)


def _leave_unlinked(changes: Changeset, path: str, lines: list[str]) -> None:
    """The notes of removed lines are unlinked on purpose now, and are no lost notes."""
    links = re.findall(_NOTE_LINK, "\n".join(lines))
    absolute = changes.workspace.context.absolute
    decline(changes, (subject_of(absolute(link, os.path.dirname(path))) for link in links))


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


def _promote_note_to_global(changes: Changeset, change: LineChange) -> None:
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
