"""Shows one rule: your words that led to it, its evidence, whether it worked, and the commands
that reword, retire and guard it. When several rules match, it lists them.

  promote-memory show ERR-20260301-001
  promote-memory show force push
  promote-memory show ./CLAUDE.md:12"""

from __future__ import annotations

import re
from contextlib import closing
from typing import Annotated, Any, NamedTuple, TypedDict

from promoter.context import Context
from promoter.editing.guarding import lesson_for, rule_at
from promoter.following.followed import Row, WhyNot, followed_in
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import Lesson
from promoter.refusal import Refusal
from promoter.review.guard_checks import GuardRow, guard_rows
from promoter.review.outcomes import outcomes
from promoter.review.rule_finder import rules_with_words
from promoter.review.said_again import times_said_again
from promoter.review.setup_checks import is_loaded
from promoter.rules.titles import topic
from promoter.store.history import History
from promoter.text import words
from promoter.text.secrets import masked
from promoter.text.shorten import sentences
from promoter.verbs.shared.options import Word
from promoter.verbs.shared.show_text import render_lesson, render_rules
from promoter.workspace.current_wording import with_current_wording
from promoter.workspace.lesson_quotations import quotations_of
from promoter.workspace.lookup import by_name, lesson_named, open_work_named
from promoter.workspace.rules_in_force import Rule, rule_of
from promoter.workspace.short_paths import short_path
from promoter.workspace.workspace import Workspace


class Request(NamedTuple):
    id: Annotated[
        str, Word("a lesson, its entry, FILE:LINE, or words of a rule", "ID", is_phrase=True)
    ]


class Guarding(TypedDict):
    """`guard_days` are the days on which a guard was started or ended, the oldest first."""

    guard: GuardRow | None
    guard_days: list[dict[str, str]]


class Result(Guarding):
    """`counts` has a pair for each sign: before the promotion, and since.

    `heading` and `details` are the title and the evidence, less what the rule says already.
    A rule that loads has either its counts, as `followed`, or the reason why it is `not_counted`.
    `present_text` and `present_rule` follow the line, if that was edited by hand.
    """

    id: str
    title: str
    rule: str
    target: str
    promoted: str
    retired: str
    pinned: bool
    note: str
    evidence: dict[str, str]
    counts: dict[str, list[int]]
    text: str
    heading: str
    details: dict[str, str]
    quotations: list[dict[str, str]]
    place: str
    loaded: bool
    present_text: str
    present_rule: str
    followed: Row | None
    not_counted: WhyNot | None
    warning: str


class FoundRule(TypedDict):
    """The `id` of a line that is no lesson is its FILE:LINE."""

    id: str
    text: str
    is_lesson: bool


class Rules(Guarding):
    """One line of the user's, or the rules that the words may mean."""

    rules: list[FoundRule]
    is_certain: bool
    followed: Row | None
    not_counted: WhyNot | None
    warning: str


def run(context: Context, project: Project, request: Request) -> Result | Rules:
    workspace, name = Workspace(project), request.id.strip()
    groups = workspace.groups()
    if name.lower() in by_name(groups):
        return _of_lesson(workspace, lesson_named(name, groups))
    if entry := open_work_named(name, workspace):
        raise Refusal(
            f"{name} is a {entry.kind}, not a rule", f"It is at {entry.file}:{entry.line}."
        )
    if place := re.fullmatch(r"(.+\.\w+):(\d{1,9})", name):
        rules, is_certain = [rule_at(workspace, place[1], int(place[2]))], True
    else:
        rules, is_certain = rules_with_words(workspace, name)
    if not rules:
        raise Refusal(
            f"No entry or lesson is called {name}, and no rule that loads has these words",
            "Try other words. `promote-memory search WORDS` also looks in entries and notes.",
            "not_found",
        )
    if is_certain and rules[0].lesson:
        return _of_lesson(workspace, rules[0].lesson)
    row, why_not = _followed(workspace, rules[0]) if is_certain else (None, None)
    found = [_found(project, rule) for rule in rules]
    warning = followed_in(workspace).warning if row else ""
    note = lesson_for(workspace, rules[0]).id if is_certain else ""
    return {
        "rules": found,
        "is_certain": is_certain,
        "followed": row,
        "not_counted": why_not,
        "warning": warning,
        **_guarding(workspace, note),
    }


def as_text(result: Any) -> str:
    return render_rules(result) if "rules" in result else render_lesson(result)


def _found(project: Project, rule: Rule) -> FoundRule:
    name = rule.lesson.id if rule.lesson else f"{short_path(project, rule.file)}:{rule.line}"
    return {"id": name, "text": masked(rule.text), "is_lesson": bool(rule.lesson)}


def _followed(workspace: Workspace, rule: Rule) -> tuple[Row | None, WhyNot | None]:
    found = followed_in(workspace).about(rule)
    return (None, found) if isinstance(found, str) else (found, None)


def _of_lesson(workspace: Workspace, lesson: Lesson) -> Result:
    outcome = outcomes(workspace, [lesson])[lesson.id]
    groups = workspace.groups()
    was_said = (g for g in groups if g.name == lesson.id and g.members and lesson.kind == "rule")
    said_again = times_said_again(workspace).get(lesson.id, ())
    guarding, present = _guarding(workspace, lesson.id), with_current_wording(workspace, lesson)
    fires = (guarding["guard"]["fires"] or 0) if guarding["guard"] else 0
    placement = workspace.lines.placement(lesson)
    file = short_path(workspace.project, workspace.lines.target_of(lesson).path)
    is_in_force = placement and placement.is_loaded and not lesson.retired
    row, why_not = _followed(workspace, rule_of(lesson)) if is_in_force else (None, None)
    is_echoed = lesson.rule.startswith(lesson.title.rstrip("…"))
    return {
        "id": lesson.id,
        "title": lesson.title,
        "rule": lesson.rule,
        "target": lesson.target,
        "promoted": lesson.promoted[:10],
        "retired": lesson.retired,
        "pinned": lesson.pinned,
        "note": lesson.path,
        "evidence": lesson.evidence,
        "counts": {
            "failures": [outcome.before, outcome.since],
            "corrections": [sum(group.occurrences() for group in was_said), len(said_again)],
            "guard_fires": [_broken_before(row) if lesson.guard else 0, fires],
        },
        "text": lesson.text,
        "heading": topic(lesson.rule) if is_echoed else lesson.title,
        "details": _details(lesson),
        "quotations": [
            {"at": one.at, "text": one.text} for one in quotations_of(lesson, workspace)
        ],
        "place": f"{file}:{placement.row + 1}" if placement else "",
        "followed": row,
        "not_counted": why_not,
        "warning": followed_in(workspace).warning if row else "",
        "loaded": not lesson.retired and is_loaded(workspace, lesson),
        "present_text": present.text,
        "present_rule": present.rule,
        **guarding,
    }


def _guarding(workspace: Workspace, note: str) -> Guarding:
    with closing(History(workspace.context)) as history:
        days = [
            {"on": run.day, "action": "guarded" if after else "unguarded"}
            for run, event in history.events()
            if event.subject == note and event.after
            if (after := event.after.guard) != (event.before and event.before.guard)
            or event.action == "guarded"
        ]
    guard = next((row for row in guard_rows(workspace) if row["id"] == note), None)
    return {"guard": guard, "guard_days": days}


def _broken_before(row: Row | None) -> int:
    """How often the guard would have fired before the rule was written."""
    return row["before"]["occasions"] - row["before"]["kept"] if row and row["before"] else 0


def _details(lesson: Lesson) -> dict[str, str]:
    said = {words.key(one) for text in (lesson.title, lesson.rule) for one in sentences(text)}
    details = {}
    for name, text in lesson.evidence.items():
        own = sentences(text)
        for sentence in (one for one in own if words.key(one) in said):
            text = text.replace(sentence, "", 1)
        said.update(map(words.key, own))
        if text.strip():
            details[name] = text.strip()
    return details
