"""Gives a rule a guard, which denies the tool calls that break it. It is first replayed over this
project's past calls; see --dry-run before you start it. A seat belt, not a security boundary.

  promote-memory guard L-3fa1c2d0 --command 'npm install' --dry-run
  promote-memory guard CLAUDE.md:12 --command 'git push' --with=--force --ask
  promote-memory guard L-77b0e9a4 --path '*.go' --not-path '*_test.go' --adds 'panic('
  promote-memory guard L-3fa1c2d0 --off"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from promoter.context import Context
from promoter.editing.guarding import guard_ended, guard_started, lesson_to_guard
from promoter.hosts.claude_code.project import Project
from promoter.lessons import guard as guards
from promoter.lessons.guard import Guard
from promoter.lessons.lesson import GLOBAL, Lesson
from promoter.refusal import Refusal, wrong_usage
from promoter.review.guard_replay import Replay, replay, replay_text
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.text.secrets import masked
from promoter.verbs.shared.changes import Changes, changes_of
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.workspace import Workspace

_Texts = Sequence[str]


class Request(NamedTuple):
    id: Annotated[str, Word("a lesson, its entry, or FILE:LINE for a rule of your own", "ID")]
    command: Annotated[_Texts, Flag("a program and its leading subcommands", "'git push'")] = ()
    with_: Annotated[
        _Texts, Flag("only with one of these, as in --with=--force", "WORD", "--with")
    ] = ()
    without: Annotated[_Texts, Flag("only with none of these arguments", "WORD")] = ()
    path: Annotated[_Texts, Flag("an edit of such a file", "GLOB")] = ()
    not_path: Annotated[_Texts, Flag("but not of such a file", "GLOB")] = ()
    adds: Annotated[_Texts, Flag("an edit that newly adds this text")] = ()
    branch: Annotated[_Texts, Flag("only on this branch", "NAME")] = ()
    ask: Annotated[bool, Flag("ask you, in place of denying the call")] = False
    dry_run: Annotated[bool, Flag("only replay it")] = False
    off: Annotated[bool, Flag("take the guard away")] = False


class Result(Changes):
    guard: Guard | None
    replay: Replay | None


def run(context: Context, project: Project, request: Request) -> Result:
    given = {key: getattr(request, "with_" if key == "with" else key) for key in guards.LISTS}
    if request.off and (request.ask or any(given.values())):
        raise wrong_usage("--off takes no other description of the guard")
    workspace = Workspace(project)
    lesson = lesson_to_guard(workspace, request.id)
    guard, tried = None, None
    if not request.off:
        guard = _checked(given, request.ask, lesson)
        since = "" if lesson.their_file else lesson.promoted
        tried = replay(project, guard, lesson.target == GLOBAL, since)

    plan = carry_out(project, lambda: _plan(Workspace(project), request.id, guard, tried))
    if request.dry_run:
        plan = plan._replace(messages=("Preview: nothing was written.",))
    return {**changes_of(plan), "guard": guard, "replay": tried}


def as_text(result: Result) -> str:
    tried = [replay_text(result["replay"])] if result["replay"] else []
    return "\n".join([*tried, *result["messages"]])


def _checked(given: dict[str, Sequence[str]], asks: bool, lesson: Lesson) -> Guard:
    """With no description, it is the guard that the note has."""
    if lesson.retired:
        raise Refusal(
            f"{lesson.id} is retired", f"First: promote-memory edit {lesson.id} --restore"
        )
    wanted = given if any(given.values()) else dict(lesson.guard or {})
    try:
        guard = guards.checked({**wanted, "ask": True} if asks else wanted)
    except ValueError as error:
        raise wrong_usage(str(error)) from error
    if any(masked(flag) != flag for flag in guards.as_flags(guard)):
        raise Refusal("That guard holds a secret, and a note is no place for one", "Leave it out.")
    return guard


def _plan(workspace: Workspace, name: str, guard: Guard | None, tried: Replay | None) -> Plan:
    lesson = lesson_to_guard(workspace, name)
    if guard and tried:
        return guard_started(workspace, lesson, guard, replay_text(tried))
    return guard_ended(workspace, lesson)
