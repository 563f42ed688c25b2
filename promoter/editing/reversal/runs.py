"""Makes the plan that takes back one run, or one lesson of a run that did more."""

from __future__ import annotations

from promoter.editing.changeset import Changeset
from promoter.editing.reversal.files import FileReversal, is_unchanged
from promoter.editing.reversal.lessons import LessonReversal
from promoter.lessons.lesson import PROJECT
from promoter.store.edit import ABSENT, JOURNAL, TARGET, Edit, fingerprint
from promoter.store.history import History, Run
from promoter.store.plan import SYNC_ACTIONS, Event, Plan
from promoter.workspace.workspace import Workspace

_RUN_NAMES = {"inbox": "your decision"}


def run_taken_back(workspace: Workspace, history: History, run: Run, events: list[Event]) -> Plan:
    changes, edits = Changeset(workspace), history.edits(run.id)
    name = name_of(run)
    changes.messages.append(f"Took back {name}.")
    for said in _about_a_sync(events):
        changes.warn(said)
    if filed := [event.subject for event in events if event.action == "recorded"]:
        # Their text is nowhere else, so the journal only loses its marks.
        edits = [edit for edit in edits if edit.role != JOURNAL]
        changes.warn(f"{', '.join(filed)} stays recorded, and is held back.")
    exact = {edit.path: edit.reversed() for edit in reversed(edits) if is_unchanged(edit)}
    is_intact = all(edit.path in exact for edit in edits)
    heard = dict.fromkeys(event.subject for event in events if event.action == "heard")
    is_still_heard = heard and any(e.role == JOURNAL and e.path not in exact for e in edits)
    if is_still_heard:
        changes.warn(f"{', '.join(heard)} stays: its journal has changed since.")
    lessons = LessonReversal(changes, history, is_intact)
    kept = [event for event in reversed(events) if not lessons.take_back(event)]
    if is_intact:
        plan = changes.plan("undo")
        marks = (edit for edit in plan.edits if filed and edit.role == JOURNAL)
        return plan._replace(edits=(*exact.values(), *marks), notes=(), takes_back=run.id)

    for edit in edits:
        lessons.restore_edited_lines(edit, events)
        lessons.restore_suggestions(edit, [event for event in events if event not in kept])
    files = FileReversal(changes, kept)
    files.take_back(edits)
    plan = changes.plan("undo")._replace(takes_back=run.id)
    if not (kept or files.staying_notes):
        # A note may have moved, with words added since, so notes never get their old bytes.
        needed = _indexes_needed(changes)
        exact = {p: one for p, one in exact.items() if one.after != ABSENT or p not in needed}
        plan = plan._replace(edits=tuple(exact.get(edit.path, edit) for edit in plan.edits))
    if kept or is_still_heard or not files.is_whole:
        said = f"Took back only a part of {name}."
        if not (plan.events or plan.steps()):
            said = f"Nothing of {name} can be taken back. The next undo goes to the run before it."
        plan = plan._replace(messages=(said, *plan.messages[1:]))
    return _without_empty_targets(changes, plan, edits)


def name_of(run: Run) -> str:
    return f"{_RUN_NAMES.get(run.verb, f'the `{run.verb}`')} of {run.day}"


def lesson_taken_back(
    workspace: Workspace, history: History, promotion: Event, runs: list[Run]
) -> Plan:
    """`runs` are those that made and changed the lesson."""
    changes = Changeset(workspace)
    LessonReversal(changes, history, is_intact=False).take_back(promotion)
    edits = [edit for run in runs for edit in history.edits(run.id)]
    return _without_empty_targets(changes, changes.plan("undo"), edits)


def _without_empty_targets(changes: Changeset, plan: Plan, taken_back: list[Edit]) -> Plan:
    """A file that we made goes with its last line."""
    made = {edit.path for edit in taken_back if edit.role == TARGET and edit.before == ABSENT}
    made -= _indexes_needed(changes)
    edits = (
        edit._replace(after=ABSENT)
        if edit.path in made and edit.after == fingerprint(b"")
        else edit
        for edit in plan.edits
    )
    return plan._replace(edits=tuple(edits))


def _indexes_needed(changes: Changeset) -> set[str]:
    """Beside a note there must be a MEMORY.md, or the host builds one that lists every note."""
    homes = {lesson.home for lesson in changes.lessons.values()}
    return {changes.workspace.files.target_path(PROJECT, home) for home in homes}


def _about_a_sync(events: list[Event]) -> list[str]:
    said = [f"It had {event.reason}." for event in events if event.action in SYNC_ACTIONS]
    if any(event.action == "paired" for event in events):
        return [
            *said,
            "The next sync keeps the two projects apart again, also on your other machines. "
            "What this project has sent stays in the other one, and what another machine has "
            "received stays there and syncs as its own. Nothing is deleted there.",
        ]
    if any(event.action == "joined" for event in events):
        return [
            *said,
            "It was this project's first sync here, so your other machines keep it all, and the "
            "next sync brings it back. To prevent that: promote-memory sync --leave-out",
        ]
    return [*said, "The next sync takes it back on your other machines too."] if said else []
