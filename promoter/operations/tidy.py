"""`/tidy-memory`: Claude proposes, the user sees the diff, and only that diff can be accepted."""

from __future__ import annotations

import os
from typing import Any

from promoter.host.project import Project
from promoter.lessons.lesson import GLOBAL, PROJECT, TEAM
from promoter.operations import audit, making
from promoter.operations.answers import BadAnswer, check_grounded, for_a_shell, read_answer
from promoter.operations.brief import END
from promoter.operations.changing import reword
from promoter.operations.draft import Draft
from promoter.operations.outcomes import outcomes
from promoter.operations.workspace import Workspace
from promoter.refusal import Refusal
from promoter.store import tickets
from promoter.store.plan import Event, Plan
from promoter.store.writer import carry_out
from promoter.text.document import digest

FORMS: dict[str, tuple[set[str], set[str]]] = {
    "merge": ({"into"}, set()),
    "reword": ({"rule"}, {"title"}),
    "retire": ({"reason"}, set()),
    "global": (set(), set()),
}
_ROOM = 26_000


def tidy_brief(project: Project) -> str:
    draft = Draft(Workspace(project))
    live = [lesson for lesson in draft.lessons.values() if not lesson.retired]
    if not live:
        return f"There are no lessons to tidy yet.\n{END}"
    live.sort(key=lambda lesson: (lesson.target != PROJECT, lesson.link))
    problems: dict[str | None, list[str]] = {}
    for finding in audit.findings(draft, live, outcomes(draft.workspace, live)):
        problems.setdefault(finding.id, []).append(finding.message[:300])
    lines, room = [], _ROOM
    for lesson in live:
        card: dict[str, Any] = {"id": lesson.id, "in": lesson.target, "title": lesson.title}
        card.update(rule=lesson.rule, since=lesson.promoted[:10])
        card.update({"pinned": True} if lesson.pinned else {})
        card.update({"findings": problems[lesson.id][:2]} if lesson.id in problems else {})
        room -= len(line := for_a_shell(card)) + 1
        lines += [line] if room >= 0 else []
    name = _state(draft)
    tickets.save(name, {"sort": "tidy", "project": project.directory})
    return "\n".join(
        [f"PLAN {name}", "", f"LESSONS ({len(lines)} of {len(live)})", *lines, "", END]
    )


def preview(plan_id: str, answer: str) -> tuple[Plan, str]:
    """The plan, and the token that accepts it."""
    ticket = _ticket(plan_id, "tidy")
    project = Project(ticket["project"])
    plan = _plan(project, plan_id, answer)
    if not plan.events:
        review = Plan("review", events=(Event("memory", "reviewed", "nothing to tidy"),))
        carry_out(project, lambda _: review)
    token = digest(plan_id, answer, length=10)
    tickets.save(token, {**ticket, "sort": "tidy preview", "plan": plan_id, "answer": answer})
    return plan, token


def accept(token: str) -> Plan:
    if not someone_can_be_asked():
        raise Refusal(
            "Nobody can be asked in this non-interactive run, so it only previews",
            f"To accept the preview yourself, run in a shell: promote-memory tidy --accept {token}",
        )
    ticket = _ticket(token, "tidy preview")
    project = Project(ticket["project"])
    return carry_out(project, lambda _: _plan(project, ticket["plan"], ticket["answer"]))


def someone_can_be_asked() -> bool:
    return os.environ.get("CLAUDE_CODE_ENTRYPOINT") != "sdk-cli"


def _ticket(name: str, sort: str) -> dict[str, Any]:
    ticket = tickets.load(name, sort)
    if not ticket:
        raise Refusal(f"There is no {sort} {name}", "Run /tidy-memory again.")
    return ticket


def _state(draft: Draft) -> str:
    targets = (draft.target(sort).document.text for sort in (PROJECT, GLOBAL, TEAM))
    return digest("tidy", draft.workspace.project.root, repr(draft.lessons), *targets, length=10)


def _plan(project: Project, plan_id: str, answer: str) -> Plan:
    draft = Draft(Workspace(project))
    if _state(draft) != plan_id:
        raise Refusal(
            "The files changed since this was proposed",
            "Nothing was written. Run /tidy-memory again.",
        )
    live = {name: lesson for name, lesson in draft.lessons.items() if not lesson.retired}
    decisions = read_answer(answer, FORMS, live)
    order = ("retire", "merge", "reword", "global")
    for name, decision in sorted(decisions.items(), key=lambda pair: order.index(pair[1]["do"])):
        lesson = draft.lessons[name]
        if lesson.pinned and decision["do"] in ("retire", "merge"):
            raise BadAnswer(f"{name} is pinned, so it stays")
        if decision["do"] == "retire":
            draft.retire(lesson, decision["reason"])
        elif decision["do"] == "merge":
            _merge(draft, name, decision["into"], decisions)
        elif decision["do"] == "reword":
            merged = [live[other] for other in decisions if decisions[other].get("into") == name]
            said = " ".join(
                " ".join([one.text, *one.evidence.values()]) for one in (lesson, *merged)
            )
            check_grounded(name, decision["rule"], said)
            reword(draft, lesson, decision.get("title", ""), decision["rule"], "tidied")
        elif lesson.target != GLOBAL:
            draft.put(making.retargeted(draft, lesson, GLOBAL), "moved", "tidied into CLAUDE.md")
    draft.messages += [f"{event.subject} {event.action}: {event.reason}" for event in draft.events]
    return draft.plan("tidy")


def _merge(draft: Draft, name: str, into: str, decisions: dict[str, dict[str, Any]]) -> None:
    lesson, host = draft.lessons[name], draft.lessons.get(into)
    if not host or not draft.placement(host) or decisions.get(into, {}).get("do") == "merge":
        raise BadAnswer(f'"into" of {name} must be another lesson, and one that stays')
    if lesson.target != PROJECT and host.target not in (GLOBAL, lesson.target):
        raise BadAnswer(f"{name} reaches further than {into}; merge the other way")
    draft.retire(lesson, f"merged into {into}")
    sources = tuple(dict.fromkeys((*host.sources, *lesson.sources)))
    after = host._replace(sources=sources, weight=max(host.weight, lesson.weight))
    draft.annotate(after, "merged", f"took in {name}")
