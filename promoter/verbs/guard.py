"""Gives a rule a guard, which denies the tool calls that break it, or a watch, which counts them.
It is first replayed over this project's past calls; see --dry-run before you start it. A guard is
a seat belt, not a security boundary.

  promote-memory guard L-3fa1c2d0 --command 'npm install' --dry-run
  promote-memory guard CLAUDE.md:9 --command 'git commit' --after-edit '*.py' --needs pytest
  promote-memory guard CLAUDE.md:12 --command 'git push' --with=--force --ask
  promote-memory guard L-77b0e9a4 --path '*.go' --not-path '*_test.go' --adds 'panic(' --watch
  promote-memory guard L-3fa1c2d0 --off"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from keyword import iskeyword
from typing import Annotated, NamedTuple

from promoter.context import Context
from promoter.conversations.guard_replay import Replay, replay, replay_text
from promoter.editing.guarding import guard_or_watch_ended, guard_started, lesson_to_guard
from promoter.editing.watching import watch_dropped, watch_of, watch_started
from promoter.following.rule_dates import written_for
from promoter.hosts.claude_code.project import Project
from promoter.lessons import guard as guards
from promoter.lessons.guard import Guard
from promoter.lessons.guard_words import what_it_checks, what_it_does
from promoter.lessons.lesson import GLOBAL, Lesson
from promoter.refusal import Refusal, wrong_usage
from promoter.rules.rule_wording import sparing_what_it_prescribes
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.text.secrets import masked
from promoter.verbs.shared.changes import Changes, changes_of
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.team_guards import suggested_for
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
    off: Annotated[bool, Flag("take the guard away, or else the watch")] = False
    except_: Annotated[
        _Texts, Flag("but not when it is spelled like this", "'uv run'", "--except")
    ] = ()
    tool: Annotated[_Texts, Flag("a call of this tool, such as ExitPlanMode", "NAME")] = ()
    needs: Annotated[
        _Texts, Flag("only if this command has not run since the last such call", "'A or B'")
    ] = ()
    needs_edit: Annotated[_Texts, Flag("the same, for an edit of such a file", "GLOB")] = ()
    needs_tool: Annotated[_Texts, Flag("the same, for a call of this tool", "NAME")] = ()
    after_edit: Annotated[
        _Texts, Flag("only after an edit of such a file, which --needs must follow", "GLOB")
    ] = ()
    remind: Annotated[bool, Flag("hold the call back once in a conversation, with the rule")] = (
        False
    )
    watch: Annotated[bool, Flag("only count, and stop no call")] = False


class Result(Changes):
    is_watch: bool
    guard: Guard | None
    replay: Replay | None


def run(context: Context, project: Project, request: Request) -> Result:
    given = {key: getattr(request, f"{key}_" if iskeyword(key) else key) for key in guards.LISTS}
    modes = [mode for mode in (*guards.MODES, "watch") if getattr(request, mode)]
    if request.off and (set(modes) - {"watch"} or any(given.values())):
        raise wrong_usage("--off takes no other description of the guard")
    if modes[1:]:
        raise wrong_usage("give only one of --ask, --remind and --watch")
    workspace = Workspace(project)
    lesson = lesson_to_guard(workspace, request.id)
    guard, tried = None, None
    if not request.off:
        guard = _checked(workspace, given, "".join(modes), lesson)
        tried = replay(workspace, guard, lesson.target == GLOBAL, written_for(workspace, lesson))

    plan = carry_out(project, lambda: _plan(Workspace(project), request, guard, tried))
    if request.dry_run:
        said = [_described(guard, request.watch)] if guard else []
        plan = plan._replace(messages=(*said, "Preview: nothing was written."))
    return {**changes_of(plan), "guard": guard, "replay": tried, "is_watch": request.watch}


def as_text(result: Result) -> str:
    tried = [replay_text(result["replay"], result["is_watch"])] if result["replay"] else []
    return "\n".join([*tried, *result["messages"]])


def _described(guard: Guard, is_watch: bool) -> str:
    return f"It would count: {what_it_checks(guard)}." if is_watch else f"It {what_it_does(guard)}."


def _checked(
    workspace: Workspace, given: dict[str, Sequence[str]], mode: str, lesson: Lesson
) -> Guard:
    """With no description, it is the note's guard, the team's, or else the rule's watch."""
    if lesson.retired:
        raise Refusal(
            f"{lesson.id} is retired", f"First: promote-memory edit {lesson.id} --restore"
        )
    wanted: Mapping[str, object] = given
    if not any(given.values()):
        known = lesson.guard or suggested_for(workspace, lesson) or watch_of(workspace, lesson)
        wanted = guards.without_mode(known or {}) if mode else known or {}
    try:
        guard = guards.checked({**wanted, mode: True} if mode in guards.MODES else wanted)
        if any(given.values()):
            guards.check_it_can_match(guard)
    except ValueError as error:
        raise wrong_usage(str(error)) from error
    if any(masked(flag) != flag for flag in guards.as_flags(guard)):
        raise Refusal("That guard holds a secret, and a note is no place for one", "Leave it out.")
    return sparing_what_it_prescribes(guard, lesson.rule)


def _plan(
    workspace: Workspace, request: Request, guard: Guard | None, tried: Replay | None
) -> Plan:
    lesson = lesson_to_guard(workspace, request.id)
    if request.watch:
        return watch_started(workspace, lesson, guard) if guard else watch_dropped(lesson)
    if guard and tried:
        return guard_started(workspace, lesson, guard, replay_text(tried))
    return guard_or_watch_ended(workspace, lesson)
