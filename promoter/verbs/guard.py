"""Adds a guard to a rule, which denies the tool calls that break it, or a watch, which only counts
them. Use --dry-run first to see which of this project's past calls it would have matched. A guard
catches mistakes; it is not a security boundary.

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
from promoter.lessons.lesson import GLOBAL, TEAM, Lesson
from promoter.refusal import Refusal, wrong_usage
from promoter.rules.rule_wording import sparing_what_it_prescribes
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.text.secrets import masked
from promoter.verbs.shared.changes import Changes, changes_of
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.short_paths import short_path
from promoter.workspace.team_guards import suggested_for
from promoter.workspace.workspace import Workspace

_Texts = Sequence[str]


class Request(NamedTuple):
    id: Annotated[str, Word("a lesson, its entry, or FILE:LINE for a rule of your own", "ID")]
    command: Annotated[_Texts, Flag("match this program and its subcommands", "'git push'")] = ()
    with_: Annotated[
        _Texts, Flag("only with this argument, as in --with=--force", "WORD", "--with")
    ] = ()
    without: Annotated[_Texts, Flag("only without this argument", "WORD")] = ()
    path: Annotated[_Texts, Flag("match edits of these files", "GLOB")] = ()
    not_path: Annotated[_Texts, Flag("ignore edits of these files", "GLOB")] = ()
    adds: Annotated[_Texts, Flag("match edits that add this text")] = ()
    branch: Annotated[_Texts, Flag("only on this branch", "NAME")] = ()
    ask: Annotated[bool, Flag("ask you instead of denying the call")] = False
    dry_run: Annotated[bool, Flag("try it on past calls, and write nothing")] = False
    off: Annotated[bool, Flag("remove the guard; if there is none, remove the watch")] = False
    except_: Annotated[
        _Texts, Flag("allow the command when it is written like this", "'uv run'", "--except")
    ] = ()
    tool: Annotated[_Texts, Flag("match calls of this tool, such as ExitPlanMode", "NAME")] = ()
    needs: Annotated[_Texts, Flag("require this command first, each time", "'A or B'")] = ()
    needs_edit: Annotated[_Texts, Flag("require an edit of such a file first", "GLOB")] = ()
    needs_tool: Annotated[_Texts, Flag("require a call of this tool first", "NAME")] = ()
    after_edit: Annotated[
        _Texts, Flag("only after such a file was edited; --needs must come after that", "GLOB")
    ] = ()
    remind: Annotated[
        bool, Flag("stop the call once per conversation, to remind Claude of the rule")
    ] = False
    watch: Annotated[bool, Flag("only count the calls; never stop one")] = False


class Result(Changes):
    is_watch: bool
    guard: Guard | None
    replay: Replay | None


def run(context: Context, project: Project, request: Request) -> Result:
    given = {key: getattr(request, f"{key}_" if iskeyword(key) else key) for key in guards.LISTS}
    modes = [mode for mode in (*guards.MODES, "watch") if getattr(request, mode)]
    if request.off and (set(modes) - {"watch"} or any(given.values())):
        raise wrong_usage("--off cannot be combined with flags that describe a guard")
    if modes[1:]:
        raise wrong_usage("give only one of --ask, --remind and --watch")
    workspace = Workspace(project)
    lesson = lesson_to_guard(workspace, request.id)
    guard, tried = None, None
    if not request.off:
        guard = _checked_guard(workspace, given, "".join(modes), lesson)
        tried = replay(workspace, guard, lesson.target == GLOBAL, written_for(workspace, lesson))

    plan = carry_out(project, lambda: _plan(Workspace(project), request, guard, tried))
    if request.dry_run:
        said = [_described(guard, request.watch)] if guard else []
        said += _team_file_change(workspace, lesson, plan, request.off)
        plan = plan._replace(messages=(*said, "Preview: nothing was written."))
    return {**changes_of(plan), "guard": guard, "replay": tried, "is_watch": request.watch}


def as_text(result: Result) -> str:
    tried = [replay_text(result["replay"], result["is_watch"])] if result["replay"] else []
    return "\n".join([*tried, *result["messages"]])


def _described(guard: Guard, is_watch: bool) -> str:
    return f"It would count: {what_it_checks(guard)}." if is_watch else f"It {what_it_does(guard)}."


def _team_file_change(workspace: Workspace, lesson: Lesson, plan: Plan, is_off: bool) -> list[str]:
    if lesson.target != TEAM:
        return []
    path = workspace.lines.target_of(lesson).path
    if all(step.path != path for step in plan.steps()):
        return []
    purpose = "stop suggesting" if is_off else "suggest"
    name = short_path(workspace.project, path)
    return [f"The team file {name} would change, to {purpose} this guard to your teammates."]


def _checked_guard(
    workspace: Workspace, given: dict[str, Sequence[str]], mode: str, lesson: Lesson
) -> Guard:
    """Without flags, uses the note's guard, else the team's, else the rule's watch."""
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
        raise Refusal(
            "That guard contains a secret, which must not be saved in a note", "Leave it out."
        )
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
