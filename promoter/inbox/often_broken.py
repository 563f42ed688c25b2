"""The next step for a watched rule that is often broken: the mildest guard that fits it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from promoter.editing.guarding import guard_started, lesson_for
from promoter.editing.watching import watch_dropped
from promoter.inbox.item import Action, Item
from promoter.lessons.guard import Guard, digest_of, has_needs
from promoter.lessons.guard_words import what_it_does
from promoter.rules.rule_wording import has_exceptions
from promoter.store.offers import decided, item_id
from promoter.store.plan import Plan
from promoter.text.inert import as_typed
from promoter.workspace.watches import Watches, name_for
from promoter.workspace.workspace import Workspace

if TYPE_CHECKING:
    from promoter.following.followed import Counted

_BREACHES_SHOWN = 3


def offered_a_guard(workspace: Workspace, only: str) -> Iterator[Item]:
    if not (workspace.settings["hooks"]["guards"] and any(Watches(workspace).by_name.values())):
        return
    from promoter.following.followed import followed_in

    for one in followed_in(workspace).counted:
        if one.row["standing"] == "often_broken" and not one.guarded:
            yield _item(workspace, one)


def _mildest(check: Guard, rule: str) -> Guard:
    """Requiring a missing step does not interrupt the user. A rule with exceptions never denies."""
    if not has_exceptions(rule):
        return check
    return {**check, "remind": True} if has_needs(check) else {**check, "ask": True}


def _item(workspace: Workspace, one: Counted) -> Item:
    row, lesson = one.row, lesson_for(workspace, one.rule)
    guard, since = _mildest(one.check, row["text"]), one.counts["since"]
    broken, conversations = row["occasions"] - row["kept"], since["broken_in"]
    times = conversations if guard.get("remind") else broken
    whom = "you" if guard.get("ask") else "Claude"
    evidence = [
        f"{row['summary'][0].upper()}{row['summary'][1:]}.",
        f"If you start the guard, it {what_it_does(guard)}.",
        f"Replay: it would have interrupted {whom} {times} time{'s' * (times != 1)}, "
        f"in {conversations} conversation{'s' * (conversations != 1)}. The latest:",
        *(f"  {b['at'][:10]}  {b['call']}" for b in row["breaches"][:_BREACHES_SHOWN]),
    ]

    def started(guard: Guard, wording: str) -> Plan:
        return guard_started(workspace, lesson, guard, "\n".join(evidence[2:]))

    actions = {"keep": Action("start the guard", partial(started, guard))}
    if not guard.get("remind"):
        actions["remind"] = Action("only remind", partial(started, {**one.check, "remind": True}))
    actions["unwatch"] = Action("stop counting", lambda _: watch_dropped(lesson))
    item = Item(
        item_id("b", name_for(one.rule)),
        "guard",
        "Often broken, though it loads",
        as_typed(row["text"]),
        evidence,
        actions,
        drop_label="no guard",
        rule=row["id"],
    )
    return _hidden_until_count_doubles(workspace, item, digest_of(guard), broken)


def _hidden_until_count_doubles(workspace: Workspace, item: Item, guard: str, broken: int) -> Item:
    """A decision is kept only as a digest, so each count that it would still cover is tried."""

    def as_of(count: int) -> Item:
        return item._replace(decided_on=f"{guard} {count}")

    hold = workspace.holds.get(decided(item.id))
    covered = map(as_of, range(broken // 2 + 1, broken) if hold else ())
    return next(
        (one for one in covered if hold and hold.status == one.evidence_digest), as_of(broken)
    )
