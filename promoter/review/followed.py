"""Which of the loaded rules are followed, as far as tool calls show."""

from __future__ import annotations

from typing import Literal, NamedTuple, TypedDict

from promoter.lessons.guard import Guard, as_flags, has_needs, without_mode
from promoter.lessons.guard_words import what_it_checks
from promoter.lessons.lesson import GLOBAL, Lesson
from promoter.review.counting import Counts, Tally, counts_of
from promoter.review.rule_dates import written_at
from promoter.rules.guard_matching import Check
from promoter.text.secrets import masked
from promoter.workspace import guards
from promoter.workspace.rule_context import in_full
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.watches import Watches, name_for
from promoter.workspace.workspace import Workspace

ENOUGH_OCCASIONS = 5
OFTEN_BROKEN_TIMES, OFTEN_BROKEN_SHARE = 3, 0.25
Standing = Literal["often_broken", "followed", "too_few", "reminder"]
_WORST_FIRST: tuple[Standing, ...] = ("often_broken", "followed", "reminder", "too_few")
WhyNot = Literal["no_call_shows_it", "not_looked_at", "dropped"]


class Before(TypedDict):
    occasions: int
    kept: int


class Breach(TypedDict):
    at: str
    call: str


class Row(TypedDict):
    """`id` is a lesson's, or FILE:LINE. The counts are since the rule was `written`, if known.

    `check` says in words what is counted, and `summary` the result.
    Each of the `days` is a date, its occasions, and how many of those were kept.
    """

    id: str
    file: str
    line: int
    occasions: int
    kept: int
    before: Before | None
    kept_after_denial: int
    text: str
    written: str | None
    check: str
    flags: list[str]
    is_guarded: bool
    standing: Standing
    summary: str
    breaches: list[Breach]
    days: list[list[object]]


class NotCounted(TypedDict):
    id: str
    is_lesson: bool
    reason: WhyNot


class Counted(NamedTuple):
    """`guarded` is the note that has the rule's guard, whether that runs or not."""

    rule: Rule
    check: Guard
    guarded: Lesson | None
    counts: Counts
    row: Row


class Followed:
    """`counted` has the worst first."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._watches = workspace, Watches(workspace)
        self._guarded = {name_for(one): one for one in guards.guarded(workspace)}
        self._rules: dict[str, Rule] = {}
        for rule in rules_in_force(workspace.lines):
            self._rules.setdefault(name_for(rule), rule)
        self._checks = {
            name: check for name, rule in self._rules.items() if (check := self._check(name, rule))
        }
        dated = [
            (check, written_at(workspace, self._rules[n])) for n, check in self._checks.items()
        ]
        counts = counts_of(workspace, dated) if dated else []
        running = {one.id for one in guards.running(workspace)}
        self.counted: list[Counted] = []
        for name, (check, written), found in zip(self._checks, dated, counts):
            rule, guarded = self._rules[name], self._guarded.get(name)
            guard: Guard = check.guard  # type: ignore[assignment]
            is_guarded = bool(guarded and guarded.id in running)
            row = _row(workspace, rule, guard, found, written, is_guarded)
            self.counted.append(Counted(rule, guard, guarded, found, row))
        self.counted.sort(key=_worst_first)

    @property
    def not_counted(self) -> list[NotCounted]:
        return [
            {"id": name_of(rule), "is_lesson": bool(rule.lesson), "reason": self._why_not(rule)}
            for name, rule in self._rules.items()
            if name not in self._checks
        ]

    def about(self, rule: Rule) -> Row | WhyNot:
        found = (one.row for one in self.counted if name_for(one.rule) == name_for(rule))
        return next(found, None) or self._why_not(rule)

    def _check(self, name: str, rule: Rule) -> Check | None:
        if watch := self._watches.by_name.get(name):
            return Check(watch, rule.scope == GLOBAL)
        if not ((guarded := self._guarded.get(name)) and (guard := guarded.guard)):
            return None
        accepted = guards.accepted(self._workspace).get(guarded.id)
        # A bare reminder says when to remind, and nothing of what breaks the rule.
        is_bare_reminder = guard.get("remind") and not has_needs(guard)
        counted = guard if is_bare_reminder else without_mode(guard)
        return Check(counted, rule.scope == GLOBAL, not accepted or accepted.is_wide)

    def _why_not(self, rule: Rule) -> WhyNot:
        if self._watches.was_dropped(rule):
            return "dropped"
        return "no_call_shows_it" if self._watches.was_examined(rule) else "not_looked_at"


def name_of(rule: Rule) -> str:
    """What `show` and `guard` take."""
    return rule.short_where or rule.where


def _row(
    workspace: Workspace, rule: Rule, check: Guard, counts: Counts, written: str, is_guarded: bool
) -> Row:
    file, line = rule.file, rule.line
    if rule.lesson and (placement := workspace.lines.placement(rule.lesson)):
        file, line = workspace.lines.target_of(rule.lesson).path, placement.row + 1
    since, before = counts["since"], counts["before"]
    standing = _standing(check, counts)
    return {
        "id": name_of(rule),
        "file": file,
        "line": line,
        "occasions": since["occasions"],
        "kept": since["kept"],
        "before": Before(occasions=before["occasions"], kept=before["kept"]) if written else None,
        "kept_after_denial": since["kept_after_denial"],
        "text": masked(in_full(workspace, rule)),
        "written": written or None,
        "check": what_it_checks(check),
        "flags": as_flags(check),
        "is_guarded": is_guarded,
        "standing": standing,
        "summary": _summary(check, standing, since, before),
        "breaches": [
            Breach(at=at, call=call) for at, call in counts["breaches"] if standing != "reminder"
        ],
        "days": [list(day) for day in counts["days"]],
    }


def _shows_only_breaches(check: Guard) -> bool:
    """No call shows that `npm install` was avoided."""
    return not (has_needs(check) or check.keys() & {"with", "without", "except", "adds", "branch"})


def _standing(check: Guard, counts: Counts) -> Standing:
    if check.get("remind"):
        return "reminder"
    occasions, broken = counts["lately"]["occasions"], _broken(counts["lately"])
    is_often = broken >= max(OFTEN_BROKEN_TIMES, OFTEN_BROKEN_SHARE * occasions)
    if _shows_only_breaches(check):
        was_stopped = counts["since"]["kept"] or (counts["before"]["occasions"] and not broken)
        return "often_broken" if is_often else "followed" if was_stopped else "too_few"
    return "too_few" if occasions < ENOUGH_OCCASIONS else "often_broken" if is_often else "followed"


def _summary(check: Guard, standing: Standing, since: Tally, before: Tally) -> str:
    occasions, kept, after_denial = since["occasions"], since["kept"], since["kept_after_denial"]
    if standing == "reminder":
        reminders = _broken(since) + after_denial
        return f"a reminder was due on {reminders} of {occasions} occasions"
    if _shows_only_breaches(check):
        text = f"broken {_times(_broken(since))}" if _broken(since) else "not broken so far"
        text += f", and stopped by its guard {_times(after_denial)}" * bool(after_denial)
        earlier = _times(_broken(before))
    else:
        text = f"followed {kept} of {_times(occasions, 'time')}" if occasions else "no occasion yet"
        unprompted = f" ({kept - after_denial} unprompted, {after_denial} after a denial)"
        text += unprompted * bool(after_denial)
        earlier = f"{before['kept']} of {before['occasions']}"
    text += ", too few to tell" * (standing == "too_few" and bool(occasions))
    return text + f"; {earlier} before it was written" * bool(before["occasions"])


def _times(count: int, one: str = "") -> str:
    return f"{count} times" if count != 1 else f"1 {one}" if one else "once"


def _broken(tally: Tally) -> int:
    return tally["occasions"] - tally["kept"]


def _worst_first(one: Counted) -> tuple[int, float, int]:
    row = one.row
    share = row["kept"] / row["occasions"] if row["occasions"] else 1
    return _WORST_FIRST.index(row["standing"]), share, -row["occasions"]
