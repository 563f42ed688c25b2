"""The one writer. A plan lands whole or not at all, and a killed run is settled by the next."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from promoter import disk
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal
from promoter.store import consent, copies, files, gate, identity
from promoter.store.database import DatabaseError
from promoter.store.edit import ABSENT, NOTE, REWRITTEN, TARGET, Edit, fingerprint
from promoter.store.history import History, Run, storable
from promoter.store.lock import locked
from promoter.store.plan import IS_UNDO, Plan
from promoter.text.document import digest

ATTEMPTS = 5
BACKUPS_KEPT = 10


def carry_out(project: Project, make_plan: Callable[[], Plan], is_for_project: bool = True) -> Plan:
    """Plans under the lock, and again if a file changes meanwhile. A dry run only plans.

    A plan that is for the whole machine does not make the caller's folder a project.
    """
    context = project.context
    if context.is_dry_run:
        context.previewed.append(plan := gate.decide(project, make_plan()))
        return plan
    with locked(context.state_dir), closing(History(context, writing=True)) as history:
        if is_for_project:
            identity.register(context, project.root)
        finished = [run for run in history.unfinished() if _settle(run, history, project)]
        told = [f"Finished the interrupted `{run.verb}` of {run.day}." for run in finished]
        told += [f"{history.damage}."] if history.damage else []
        for _ in range(ATTEMPTS):
            plan = make_plan()
            if plan.undo == IS_UNDO and any(_is_undo_of(project, run) for run in finished):
                # It is a second try at that undo, and must not go one run further back.
                plan = Plan(plan.verb, undo=IS_UNDO)
            plan = gate.decide(project, plan)
            if plan.is_approved:
                consent.use_up(context)
            try:
                run_id, kept = _commit(plan, history, project)
            except files.Changed as changed:
                busy = str(changed)
            else:
                return plan._replace(messages=(*told, *plan.messages, *kept), run_id=run_id)
    raise Refusal(f"{busy} keeps changing", "Retry when the other writer has finished.", "busy")


def _is_undo_of(project: Project, run: Run) -> bool:
    return run.undo == IS_UNDO and run.root == storable(project.root)


def _commit(plan: Plan, history: History, project: Project) -> tuple[int, list[str]]:
    """Returns the run, if one was recorded, and the messages that name the copies that it kept."""
    changed = {event.subject for event in plan.events if event.before}
    written = history.as_written(changed) if changed else {}
    notes = tuple(
        note._replace(written=written.get(note.lesson.id)) if note.lesson else note
        for note in plan.notes
    )
    plan = plan._replace(edits=plan._replace(notes=notes).steps(), notes=())
    if not (plan.edits or plan.tells_history or plan.takes_back):
        return 0, []
    files.check_deletes_nothing_written(
        written=(edit.path for edit in plan.edits if edit.after != ABSENT),
        deleted=(edit.path for edit in plan.edits if edit.after == ABSENT),
    )
    if plan.is_one_setting:
        _write(plan.edits[0], project, 0)
        return 0, []
    taken_back = history.edits(plan.takes_back) if plan.takes_back else []
    kept = copies.keep(plan, written, taken_back, project.state_dir)
    run = history.begin(plan, project)
    for count, edit in enumerate(plan.edits):
        try:
            _write(edit, project, run)
        except (OSError, files.Changed, Refusal) as error:
            # If this fails too, the run stays on record for the next one to settle.
            with suppress(OSError, DatabaseError):
                _take_back(plan.edits[: count + 1], project)
                history.forget(run)
            if isinstance(error, OSError):
                error.filename = edit.path
            raise
    history.finish(run)
    return run, kept


def _settle(run: Run, history: History, project: Project) -> bool:
    """Finishes the run if its files are as it left them; otherwise takes back what it can."""
    edits = history.edits(run.id)
    for edit in edits:
        files.remove(files.temporary_name(edit.path))
    with suppress(OSError, files.Changed, Refusal):
        states = [fingerprint(disk.read(edit.path)) for edit in edits]
        landed = max((i + 1 for i, edit in enumerate(edits) if states[i] == edit.after), default=0)
        if all(state == edit.before for state, edit in zip(states[landed:], edits[landed:])):
            for edit in edits[landed:]:
                _write(edit, project, run.id)
            history.finish(run.id)
            return True
    with suppress(OSError):
        _take_back(edits, project)
    history.forget(run.id)
    return False


def _take_back(edits: Sequence[Edit], project: Project) -> None:
    """Last first. It stops at a file that has moved on, so that no line loses its note."""
    has_landed = False
    with suppress(files.Changed, Refusal):
        for edit in reversed(edits):
            data = disk.read(edit.path)
            state = fingerprint(data)
            if state == edit.after:
                _write(edit.reversed(), project, 0)
                has_landed = True
            elif state != edit.before and (has_landed or _holds_our_text(edit, data)):
                return


def _holds_our_text(edit: Edit, data: bytes | None) -> bool:
    added = [splice.new.strip().encode(errors="replace") for splice in edit.splices]
    return edit.role in (TARGET, REWRITTEN) and any(
        text and text in (data or b"") for text in added
    )


def _write(edit: Edit, project: Project, run: int) -> None:
    current = disk.read(edit.path)
    if fingerprint(current) != edit.before:
        raise files.Changed(edit.path)
    if edit.role == TARGET and current is not None and run:
        folder = os.path.join(project.state_dir, "backups", digest(edit.path, length=10))
        files.write_private(os.path.join(folder, f"{run}-{os.path.basename(edit.path)}"), current)
        files.keep_newest(folder, BACKUPS_KEPT)
    data = edit.applied_to(current)
    files.replace(edit.path, current, data, disk.is_inside(edit.path, project.state_dir))
    if data is None and edit.role == NOTE:
        with suppress(OSError):
            os.rmdir(os.path.dirname(edit.path))
