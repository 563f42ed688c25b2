"""Lessons of this project that would suit every project, or the team."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from promoter.inbox import listing, rules
from promoter.inbox.item import Action, Item
from promoter.inbox.places import REACH, target_name
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM, Scope
from promoter.promotion.promotion import Promotion
from promoter.promotion.selection import Selection
from promoter.promotion.waiting_rules import rule_item_id, waiting_rules
from promoter.refusal import Refusal
from promoter.rules.repeats import says_the_same
from promoter.store.offers import decided
from promoter.store.plan import Plan
from promoter.text.inert import as_typed
from promoter.workspace.lesson_quotations import quotations_of
from promoter.workspace.projects import known_projects
from promoter.workspace.short_paths import short_path
from promoter.workspace.workspace import Workspace


def suggested(workspace: Workspace, only: str) -> Iterator[Item]:
    for offer in workspace.offers("wider", only):
        lesson, target = workspace.lines.lessons.get(offer.facts["lesson"]), offer.facts["target"]
        if not lesson or lesson.retired or lesson.target != PROJECT:
            continue
        text = as_typed(lesson.text)
        sent = partial(_moved_to_target, workspace, lesson.id, text)
        other = {GLOBAL: TEAM, TEAM: GLOBAL}[target]
        yield Item(
            offer.id,
            target,
            f"Would suit {REACH[target]}",
            text,
            [f"You said, {one.shown}" for one in quotations_of(lesson, workspace) if one.text],
            {
                "keep": Action(f"send it to {REACH[target]}", partial(sent, target)),
                other: Action(REACH[other].removeprefix("the "), partial(sent, other)),
            },
            target_name(workspace, target),
            drop_label="only this project",
            rule=lesson.id,
        )


def learned_elsewhere_too(workspace: Workspace, only: str) -> Iterator[Item]:
    from promoter.promotion.proposals import proposals

    project = workspace.project
    for one in proposals(workspace.lines, known_projects(project)):
        if any(copy.project.memory_dir == project.memory_dir for copy in one.copies):
            text = as_typed(one.text)
            plan = partial(_moved_to_target, workspace, one.id, text, GLOBAL)
            yield Item(
                one.id.lower(),
                "global",
                "Learned in several projects",
                text,
                [f"In {copy.project.name}: {as_typed(copy.text)}" for copy in one.copies],
                {"keep": Action("send it to every project", plan)},
                target_name(workspace, GLOBAL),
                drop_label="leave it",
            )


def said_elsewhere_too(workspace: Workspace, only: str) -> Iterator[Item]:
    """It reads what the other projects have filed, and none of their conversations."""
    waiting = [item for item in rules.heard(workspace, "") if item.kind == "rule"]
    waiting = [item for item in waiting if listing.state_of(workspace, item) != "decided"]
    elsewhere = list(_rules_of_other_projects(workspace)) if waiting else []
    for item in waiting:
        if same := [(name, rule) for name, rule in elsewhere if says_the_same(item.text, rule)]:
            everywhere = item.actions["global"]
            yield item._replace(
                id=f"e{item.id[1:]}",
                kind="global",
                heading="Said in several projects",
                evidence=[*item.evidence, *(f'In {name}: "{rule}"' for name, rule in same)],
                actions={
                    "keep": everywhere._replace(label="keep for every project"),
                    "reword": everywhere._replace(label="reword"),
                },
                where=target_name(workspace, GLOBAL),
                suggested="",
                drop_label="not for every project",
                stands_for=item.id,
            )


def _rules_of_other_projects(workspace: Workspace) -> Iterator[tuple[str, str]]:
    here, *others = known_projects(workspace.project)
    for known in others:
        project = known.opened(workspace.context)
        if not project or known.repository == here.repository:
            continue
        name = short_path(workspace.project, known.root)
        lessons = (one for one in known.lessons if one.target == PROJECT and not one.retired)
        yield from ((name, as_typed(lesson.rule)) for lesson in lessons)
        with suppress(Refusal):
            there = Workspace(project)
            for rule in waiting_rules(there).values():
                if rule.entry and decided(rule_item_id(rule.entry)) not in there.holds:
                    yield name, as_typed(rule.rule)


def _moved_to_target(
    workspace: Workspace, name: str, text: str, target: Scope, wording: str
) -> Plan:
    selection = Selection(to_global=[name]) if target == GLOBAL else Selection(to_team=[name])
    plan = Promotion(workspace, selection, named_only=True).plan()
    said = f'Sent to {target_name(workspace, target)}: "{text}"'
    return plan._replace(verb="inbox", verdicts=(), messages=(said, *plan.messages))
