"""What a plan would do, read from its own events and edits, so that no verb has to declare it."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from promoter import disk
from promoter.context import is_state_file
from promoter.hosts.claude_code.names import USER_FILE_IN_FULL
from promoter.hosts.claude_code.project import Project
from promoter.lessons import guard_comment
from promoter.lessons.guard import as_flags
from promoter.lessons.lesson import GLOBAL, PROJECT, Lesson, protection_of
from promoter.lessons.note import plain_lines
from promoter.lessons.target import BEGIN, END, HEADING, is_our_comment
from promoter.store import accepted_guards, sync_settings, tokens
from promoter.store.accepted_guards import Accepted
from promoter.store.edit import JOURNAL, REWRITTEN, TARGET, Edit
from promoter.store.history import History
from promoter.store.offers import ABOUT_WATCHES
from promoter.store.plan import IS_UNDO, Event, Plan
from promoter.store.settings import settings_path
from promoter.text.document import decode

Kind = Literal[
    "files_entry",
    "changes_lesson",
    "changes_protected_lesson",
    "changes_setting",
    "merges_memory",
    "undoes_anothers_run",
    "widens_lesson",
    "ends_guard",
    "replaces_edited_line",
    "restores_their_lines",
    "starts_guard",
    "changes_their_lines",
    "grants_access",
]


class Effect(NamedTuple):
    """`what` completes both "Only the user can …" and "Claude wants to …"."""

    kind: Kind
    what: str


def effects_of(plan: Plan, project: Project) -> list[Effect]:
    found = [
        *(effect for event in plan.events for effect in _of_event(event, plan)),
        *(effect for edit in plan.edits for effect in _of_edit(edit, plan, project)),
    ]
    if any(offer.kind in ABOUT_WATCHES for offer in plan.offers):
        found.append(Effect("changes_setting", "change which rules are counted"))
    if plan.undo == IS_UNDO and not _takes_back_own_work(plan, project):
        found.append(Effect("undoes_anothers_run", "undo what another did"))
    return list(dict.fromkeys(found))


def _of_event(event: Event, plan: Plan) -> Iterator[Effect]:
    before, after = event.before, event.after
    for lesson in filter(None, (before, after)):
        if protection := protection_of(lesson):
            yield Effect("changes_protected_lesson", f"change {lesson.id}, {protection}")
        else:
            yield Effect("changes_lesson", f"change {lesson.id}")
    if not after or after.retired or after.their_file:
        return
    if before and before.target == after.target and not before.retired:
        return
    if after.target != PROJECT and after.id not in plan.earned_global:
        where = USER_FILE_IN_FULL if after.target == GLOBAL else "the team's file"
        yield Effect("widens_lesson", f'send "{after.text}" to {where}')
    if before and before.guard and before.target == GLOBAL != after.target:
        yield Effect("ends_guard", f'end the guard of "{before.text}" in your other projects')


def _of_edit(edit: Edit, plan: Plan, project: Project) -> Iterator[Effect]:
    if edit.role == JOURNAL:
        yield Effect("files_entry", f"change the entries in {edit.path}")
    elif edit.role == TARGET:
        yield from _of_target(edit, plan, project)
    elif edit.role == REWRITTEN and is_state_file(edit.path, project.state_dir):
        yield from _of_state_file(edit, plan, project.state_dir)
    elif edit.role == REWRITTEN:
        homes = (project.memory_dir, project.context.global_notes_dir)
        if plan.is_arrival and any(disk.is_inside(edit.path, home) for home in homes):
            yield Effect("merges_memory", "bring in memory from elsewhere")
        else:
            is_undo = plan.undo == IS_UNDO
            kind: Kind = "restores_their_lines" if is_undo else "changes_their_lines"
            yield Effect(kind, f"change text in {edit.path} that promote-memory did not write")


def _of_target(edit: Edit, plan: Plan, project: Project) -> Iterator[Effect]:
    if edit.path != project.memory_md:
        yield Effect("changes_protected_lesson", f"change the lessons in {edit.path}")
    ours = plain_lines("\n".join([BEGIN, HEADING, END, *(one.line for one in _lessons(plan))]))
    before, after = (set(plain_lines(text)) for text in _texts(edit))
    if not all(map(is_our_comment, before - after - set(ours))):
        yield Effect("replaces_edited_line", f"replace a line in {edit.path} that was edited")
    was, now = (
        Counter(guard_comment.parts_of(line)[1] for line in lines if guard_comment.is_one(line))
        for lines in (before, after)
    )
    if now - was and plan.undo != IS_UNDO:
        yield Effect("widens_lesson", "suggest a guard to the team")


def _of_state_file(edit: Edit, plan: Plan, state_dir: str) -> Iterator[Effect]:
    before, after = _texts(edit)
    if edit.path == accepted_guards.path_in(state_dir):
        yield from _of_guards(accepted_guards.parsed(before), accepted_guards.parsed(after), plan)
        return
    yield Effect("changes_setting", "change a setting")
    if edit.path == tokens.path_in(state_dir):
        for token in tokens.added(before, after):
            where = "one project" if token.project else "all your projects"
            what = f"make the token {token.name}, with {token.scope} access to {where}"
            yield Effect("grants_access", what)
    elif edit.path == settings_path(state_dir):
        from promoter.store.settings_schema import parse_settings

        was_on, is_on = (parse_settings(t.encode(), edit.path)["notice"] for t in (before, after))
        if is_on and not was_on:
            yield Effect("grants_access", "turn on noticing, which sends your messages to a model")
    elif edit.path == sync_settings.path_in(state_dir) and plan.undo != IS_UNDO:
        was = sync_settings.load(state_dir)
        for what in sync_settings.newly_shared(was, sync_settings.parsed(after)):
            yield Effect("grants_access", what)


def _of_guards(
    before: dict[str, Accepted], after: dict[str, Accepted], plan: Plan
) -> Iterator[Effect]:
    lessons = {lesson.id: lesson for lesson in _lessons(plan) if lesson.guard}
    for name in (name for name in {**before, **after} if before.get(name) != after.get(name)):
        lesson = lessons.get(name)
        rule = f'"{lesson.text}"' if lesson else name
        if name not in after:
            yield Effect("ends_guard", f"turn off the guard of {rule}")
        elif plan.undo == IS_UNDO:
            # It needs no proof, like the end of a guard: the user accepted this very one before.
            yield Effect("ends_guard", f"bring back the earlier guard of {rule}")
        else:
            flags = f" ({_readable(as_flags(lesson.guard))})" if lesson and lesson.guard else ""
            yield Effect("starts_guard", f"start a guard for {rule}{flags}")


def _readable(flags: list[str]) -> str:
    """A shell's quoting would spell an apostrophe with five characters."""
    parts = (flag.partition("=") for flag in flags)
    return " ".join(
        f"{name} {json.dumps(value, ensure_ascii=False)}" if value else name
        for name, _, value in parts
    )


def _takes_back_own_work(plan: Plan, project: Project) -> bool:
    subjects = {event.subject for event in plan.events}
    with closing(History(project.context)) as history:
        if plan.takes_back:
            runs = [run for run in history.runs_in_force(project.root) if run.id == plan.takes_back]
        else:
            runs = [run for run, event in history.events() if event.subject in subjects]
    return bool(runs or not subjects) and all(run.is_by(project.context) for run in runs)


def _lessons(plan: Plan) -> list[Lesson]:
    return [one for event in plan.events for one in (event.before, event.after) if one]


def _texts(edit: Edit) -> tuple[str, str]:
    before = decode(disk.read(edit.path) or b"", edit.encoding)
    return before.text, before.spliced(edit.splices).text
