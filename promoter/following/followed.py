"""Which of the loaded rules are followed, as far as tool calls show."""

from __future__ import annotations

from functools import lru_cache
from typing import Literal, NamedTuple, TypedDict

from promoter.following.counting import Counts, counts_of
from promoter.following.rule_dates import each_written_at
from promoter.following.standing import Standing, standing_of, summary_of
from promoter.lessons.guard import Guard, as_flags, has_needs, without_mode
from promoter.lessons.guard_words import what_it_checks
from promoter.lessons.lesson import GLOBAL, Lesson
from promoter.rules.guard_matching import Check
from promoter.text.secrets import masked
from promoter.workspace import guards
from promoter.workspace.rule_context import in_full
from promoter.workspace.rules_in_force import Rule, rules_in_force
from promoter.workspace.watches import Watches, name_for
from promoter.workspace.workspace import Workspace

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
    """`counted` has the worst first. `warning` says what is amiss with the stored counts."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._watches = workspace, Watches(workspace)
        self._guarded = {name_for(one): one for one in guards.guarded(workspace)}
        self._rules: dict[str, Rule] = {}
        for rule in rules_in_force(workspace.lines):
            self._rules.setdefault(name_for(rule), rule)
        self._checks = {
            name: check for name, rule in self._rules.items() if (check := self._check(name, rule))
        }
        dates = each_written_at(workspace, [self._rules[name] for name in self._checks])
        dated = list(zip(self._checks.values(), dates))
        counts, self.warning = counts_of(workspace, dated) if dated else ([], "")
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


@lru_cache(maxsize=1)
def followed_in(workspace: Workspace) -> Followed:
    """`status` needs it for itself and for the inbox."""
    return Followed(workspace)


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
    standing = standing_of(check, counts)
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
        "summary": summary_of(check, counts, is_dated=bool(written)),
        "breaches": [
            Breach(at=at, call=call) for at, call in counts["breaches"] if standing != "reminder"
        ],
        "days": [list(day) for day in counts["days"]],
    }


def _worst_first(one: Counted) -> tuple[int, bool, float, int]:
    """Among those with a breach, a rule that has too few occasions to tell comes later."""
    row = one.row
    is_broken = row["kept"] < row["occasions"] and row["standing"] != "reminder"
    rank = 0 if row["standing"] == "often_broken" else 1 if is_broken else 2
    share = row["kept"] / row["occasions"] if is_broken else 1
    return rank, row["standing"] == "too_few", share, -row["occasions"]
