"""Guards that the team's files suggest, each with its replay over this user's own past calls."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial

from promoter.editing.guarding import guard_started, lesson_for
from promoter.following.rule_dates import written_at
from promoter.inbox.item import Action, Item
from promoter.lessons.guard import Guard, digest_of
from promoter.lessons.guard_words import what_it_does
from promoter.lessons.lesson import Lesson
from promoter.rules.guard_matching import Check
from promoter.store import offers
from promoter.store.plan import Hold, Plan
from promoter.text.inert import as_typed
from promoter.workspace import guards
from promoter.workspace.short_paths import short_path
from promoter.workspace.team_guards import Suggested, suggested_guards
from promoter.workspace.watches import name_for
from promoter.workspace.workspace import Workspace


def suggested_by_the_team(workspace: Workspace, only: str) -> Iterator[Item]:
    found = suggested_guards(workspace) if workspace.settings["hooks"]["guards"] else []
    guarded = {name_for(one): one for one in guards.guarded(workspace)} if found else {}
    waiting: dict[str, tuple[Suggested, Lesson]] = {}
    for one in found:
        name = _item_id(one, one.guard)
        if only in ("", name):
            lesson = guarded.get(name_for(one.rule)) or lesson_for(workspace, one.rule)
            if lesson.guard != one.guard:
                waiting[name] = one, lesson

    @cache
    def replays() -> dict[str, str]:
        """The transcripts are read once for all, and only if an item is shown."""
        from promoter.conversations.guard_replay import past_occasions, replay_of, replay_text

        checks = {name: Check(one.guard, False) for name, (one, _) in waiting.items()}
        calls, occasions = past_occasions(workspace, checks)
        return {
            name: replay_text(
                replay_of(checks[name], calls, occasions[name], written_at(workspace, one.rule))
            )
            for name, (one, _) in waiting.items()
        }

    def tried(name: str) -> list[str]:
        return replays()[name].splitlines()

    for name, (one, lesson) in waiting.items():
        yield _item(workspace, one, lesson, partial(tried, name))


def _item_id(one: Suggested, guard: Guard) -> str:
    """The id includes the guard, so an approval cannot apply to one that was pulled later."""
    return offers.item_id("g", "team", name_for(one.rule), digest_of(guard))


def _item(
    workspace: Workspace, one: Suggested, lesson: Lesson, tried: Callable[[], list[str]]
) -> Item:
    evidence = [f"The guard {what_it_does(one.guard)}."]
    if lesson.guard:
        evidence.append(f"It would replace yours, which {what_it_does(lesson.guard)}.")
    evidence.append(f"Suggested at {short_path(workspace.project, one.file)}:{one.line}.")

    def started(wording: str) -> Plan:
        is_asked = workspace.context.caller != "user"
        plan = guard_started(workspace, lesson, one.guard, "\n".join(tried() if is_asked else ()))
        if not lesson.guard:
            return plan
        # If the team goes back to the guard that this one replaces, that is offered again.
        lapsed = Hold(
            offers.decided(_item_id(one, lesson.guard)), "replaced", "you accepted another guard"
        )
        return plan._replace(holds=(*plan.holds, lapsed))

    return Item(
        _item_id(one, one.guard),
        "guard",
        "Your team suggests another guard" if lesson.guard else "Your team suggests a guard",
        as_typed(one.rule.text),
        evidence,
        {"keep": Action("start the guard", started)},
        drop_label="keep yours" if lesson.guard else "no guard",
        decided_on=digest_of(one.guard),
        slow_evidence=tried,
    )
