"""Merges two states of a memory folder, given the last state that they shared."""

from __future__ import annotations

from promoter.exchange.folder import Texts
from promoter.exchange.journal_merge import merged_journal
from promoter.exchange.note_merge import Notes, merged_notes, notes_in
from promoter.exchange.text_merge import Conflict, TextMerger, both_changed, picked
from promoter.hosts.claude_code.names import MEMORY_FILE
from promoter.lessons.lesson import GLOBAL, PROJECT, Lesson
from promoter.lessons.note import plain_lines
from promoter.lessons.target import Target
from promoter.store.sync_state import CONFLICTS
from promoter.text.document import Document, digest
from promoter.workspace.workspace import Workspace


def merged(base: Texts, ours: Texts, theirs: Texts, workspace: Workspace) -> Texts:
    """Where only one can stay in force it is the later wording, else theirs. No word is dropped."""
    if not both_changed(base, ours, theirs):
        return dict(picked(base, ours, theirs))
    merger = TextMerger()
    sides = base, ours, theirs
    notes = [notes_in(side) for side in sides]
    others = [_without(side, its_notes) for side, its_notes in zip(sides, notes)]
    result: Texts = {}
    for name in sorted({*others[1], *others[2]} - {MEMORY_FILE}):
        text = _merged_file(name, [side.get(name) for side in others], workspace, merger)
        result.update({} if text is None else {name: text})
    final = merged_notes(notes[0], notes[1], notes[2], result, merger, workspace.today)
    result.update({note.name: note.text for note in final.values()})
    indexes = [side.get(MEMORY_FILE) for side in sides]
    index = _merged_index([text or "" for text in indexes], notes, final, merger)
    needs_one = any(note.lesson.target != GLOBAL for note in final.values())
    if index or (needs_one and indexes[1:] != [None, None]) or picked(*indexes) is not None:
        result[MEMORY_FILE] = index
    return {**result, **dict(map(_record, merger.conflicts))}


def without_global_lessons(texts: Texts, global_notes: Notes) -> Texts:
    """One machine made the lesson global while another changed it, which is a conflict."""
    texts = dict(texts)
    for lesson_id, note in notes_in(texts).items() if global_notes else ():
        if wider := global_notes.get(lesson_id):
            del texts[note.name]
            texts.update([_record(Conflict(note.name, note.text, wider.text))])
            if MEMORY_FILE in texts:
                texts[MEMORY_FILE] = _rebuilt(texts[MEMORY_FILE], {lesson_id: note}, {}, {})
    return texts


def _without(texts: Texts, notes: Notes) -> Texts:
    names = {note.name for note in notes.values()}
    return {name: text for name, text in texts.items() if name not in names}


def _merged_file(
    name: str, versions: list[str | None], workspace: Workspace, merger: TextMerger
) -> str | None:
    base, ours, theirs = versions
    if not both_changed(base, ours, theirs):
        return picked(base, ours, theirs)
    if ours is None or theirs is None:
        return theirs if ours is None else ours
    if name.lower() in {kind.file for kind in workspace.kinds.values()}:
        return merged_journal(name, (base or "", ours, theirs), workspace.vocabulary, merger)
    if base is None and not (ours.startswith(theirs) or theirs.startswith(ours)):
        return _two_of_one_name(name, ours, theirs, merger)
    return merger.merged(name, base or "", ours, theirs)


def _two_of_one_name(name: str, ours: str, theirs: str, merger: TextMerger) -> str:
    """A note has one front matter, so what only ours says in it is quoted below the text."""
    from promoter.lessons import front_matter

    (our_head, our_body), (head, body) = map(front_matter.split, (ours, theirs))
    if not our_head:
        return merger.merged(name, "", ours, theirs)
    merger.conflicts.append(Conflict(name, ours, theirs))
    lost = [line for line in plain_lines(our_head) if head and line not in plain_lines(head)]
    body = merger.merged(name, "", our_body and f"\n{our_body}", body).strip()
    quoted = "".join(f"\n\n> Another version said: {line}" for line in lost)
    return f"---\n{(head or our_head).strip()}\n---\n\n{body}{quoted}\n"


def _merged_index(texts: list[str], notes: list[Notes], final: Notes, merger: TextMerger) -> str:
    """Each side first gets our lines as the merged notes have them, so they cannot conflict."""
    wanted = {name: note.lesson.line for name, note in final.items() if _has_line(note.lesson)}
    disputed = _edited_by_hand_and_changed(texts, notes, wanted)
    for lesson_id, line in disputed:
        other = wanted.get(lesson_id, f"{lesson_id} was taken out")
        merger.conflicts.append(Conflict(MEMORY_FILE, line, other))
    # Without its line in the base, each side's version is an addition, and both stay.
    undisputed = {name: wanted[name] for name in wanted.keys() - dict(disputed).keys()}
    rebuilt = [
        _rebuilt(text, side, final, lines)
        for text, side, lines in zip(texts, notes, (undisputed, wanted, wanted))
    ]
    index = Target(PROJECT, MEMORY_FILE, Document(merger.merged(MEMORY_FILE, *rebuilt)))
    for lesson_id, line in wanted.items():
        for row in [row for row, text in enumerate(index.lines) if text == line][:0:-1]:
            index = index.removed(row)
        earlier, lesson = notes[0].get(lesson_id), final[lesson_id].lesson
        is_listed = any(f"({lesson.link})" in text for text in rebuilt[1:])
        has_changed = not earlier or earlier.lesson != lesson
        if is_listed and has_changed and f"({lesson.link})" not in index.document.text:
            index = index.added(line)
    return index.document.text


def _edited_by_hand_and_changed(
    texts: list[str], notes: list[Notes], wanted: dict[str, str]
) -> list[tuple[str, str]]:
    """Lines that one side edited while the other reworded or retired the lesson, with its id."""
    base, *sides = (Target(PROJECT, MEMORY_FILE, Document(text)) for text in texts)
    found = []
    for index, its_notes in zip(sides, notes[1:]):
        lessons = {name: note.lesson for name, note in its_notes.items() if _has_line(note.lesson)}
        changed = {name for name, lesson in lessons.items() if wanted.get(name) != lesson.line}
        for name, placement in index.locate(lessons.values()).items() if changed else ():
            line = index.lines[placement.row]
            is_new = placement.is_edited and line not in (*base.lines, wanted.get(name))
            if name in changed and name in notes[0] and is_new:
                found.append((name, line))
    return found


def _rebuilt(text: str, notes: Notes, final: Notes, wanted: dict[str, str]) -> str:
    index = Target(PROJECT, MEMORY_FILE, Document(text))
    ids = {note.lesson.line: name for name, note in notes.items() if _has_line(note.lesson)}
    links = {
        f"({note.name})": f"({final[name].name})"
        for name, note in notes.items()
        if name in final and final[name].name != note.name
    }
    for row, line in reversed(list(enumerate(index.lines))):
        new = wanted.get(ids[line]) if line in ids else line
        for old_link, new_link in () if line in ids else links.items():
            new = (new or "").replace(old_link, new_link)
        if new != line:
            index = index.removed(row) if new is None else index.replaced(row, new)
    return index.document.text


def _has_line(lesson: Lesson) -> bool:
    return lesson.target == PROJECT and not (lesson.retired or lesson.their_file)


def _record(conflict: Conflict) -> tuple[str, str]:
    """It travels with the folder, so that deleting it on one machine settles it on all."""
    first, second = sorted(text.strip() for text in conflict[1:])
    text = f"{conflict.name}\n\nOne version:\n{first}\n\nThe other:\n{second}\n"
    return f"{CONFLICTS}/{digest(text, length=8)}.txt", text
