"""`/tidy-memory`: Claude proposes, the user sees the diff, and only that diff can be accepted."""

from __future__ import annotations

from typing import Any

from promoter.agent.answers import BadAnswer, check_grounded, for_a_shell, read_answer
from promoter.agent.protocol import END
from promoter.context import Context
from promoter.editing import lesson_fields
from promoter.editing.changeset import Changeset
from promoter.editing.rewording import reword
from promoter.hosts.claude_code.project import Project
from promoter.lessons.lesson import GLOBAL, PROJECT, SCOPES
from promoter.refusal import Refusal
from promoter.review import audit
from promoter.review.outcomes import outcomes
from promoter.store import tickets
from promoter.store.plan import Event, Plan
from promoter.store.writer import carry_out
from promoter.text.document import digest
from promoter.workspace.workspace import Workspace

FORMS: dict[str, tuple[set[str], set[str]]] = {
    "merge": ({"into"}, set()),
    "reword": ({"rule"}, {"title"}),
    "retire": ({"reason"}, set()),
    "global": (set(), set()),
}
_LIMIT = 26_000


def tidy_brief(project: Project) -> str:
    workspace = Workspace(project)
    live = [lesson for lesson in workspace.lines.lessons.values() if not lesson.retired]
    if not live:
        return f"There are no lessons to tidy yet.\n{END}"
    live.sort(key=lambda lesson: (lesson.target != PROJECT, lesson.link))
    problems: dict[str | None, list[str]] = {}
    for finding in audit.findings(workspace, live, outcomes(workspace, live)):
        problems.setdefault(finding.id, []).append(finding.message[:300])
    lines, limit = [], _LIMIT
    for lesson in live:
        card: dict[str, Any] = {"id": lesson.id, "in": lesson.target, "title": lesson.title}
        card.update(rule=lesson.rule, since=lesson.promoted[:10])
        card.update({"pinned": True} if lesson.pinned else {})
        card.update({"findings": problems[lesson.id][:2]} if lesson.id in problems else {})
        limit -= len(line := for_a_shell(card)) + 1
        lines += [line] if limit >= 0 else []
    name = _state(workspace)
    tickets.save(project, name, "tidy", {})
    return "\n".join(
        [f"PLAN {name}", "", f"LESSONS ({len(lines)} of {len(live)})", *lines, "", END]
    )


def preview(here: Project, plan_id: str, answer: str) -> tuple[Plan, str]:
    """The plan, and the token that accepts it."""
    project = tickets.project_of(_ticket(here.context, plan_id, "tidy"), here)
    plan = _plan(project, plan_id, answer)
    if not plan.events:
        review = Plan("review", events=(Event("memory", "reviewed", "nothing to tidy"),))
        carry_out(project, lambda: review)
    token = digest(plan_id, answer, length=10)
    tickets.save(project, token, "tidy preview", {"plan": plan_id, "answer": answer})
    return plan, token


def accept(here: Project, token: str) -> Plan:
    context = here.context
    if not context.can_ask:
        raise Refusal(
            "Nobody can be asked in this non-interactive run, so it only previews",
            f"To accept the preview yourself, run in a shell: promote-memory tidy --accept {token}",
            "forbidden",
        )
    ticket = _ticket(context, token, "tidy preview")
    project = tickets.project_of(ticket, here)
    return carry_out(project, lambda: _plan(project, ticket["plan"], ticket["answer"]))


def _ticket(context: Context, name: str, purpose: tickets.Purpose) -> dict[str, Any]:
    ticket = tickets.load(context, name, purpose)
    if not ticket:
        raise Refusal(f"There is no {purpose} {name}", "Run /tidy-memory again.", "not_found")
    return ticket


def _state(workspace: Workspace) -> str:
    lines = workspace.lines
    targets = (lines.target(scope).document.text for scope in SCOPES)
    return digest("tidy", workspace.project.root, repr(lines.lessons), *targets, length=10)


def _plan(project: Project, plan_id: str, answer: str) -> Plan:
    changes = Changeset(Workspace(project))
    if _state(changes.workspace) != plan_id:
        raise Refusal(
            "The files changed since this was proposed",
            "Nothing was written. Run /tidy-memory again.",
        )
    live = {name: lesson for name, lesson in changes.lessons.items() if not lesson.retired}
    decisions = read_answer(answer, FORMS, live)
    order = ("retire", "merge", "reword", "global")
    for name, decision in sorted(decisions.items(), key=lambda pair: order.index(pair[1]["do"])):
        lesson = changes.lessons[name]
        if lesson.pinned and decision["do"] in ("retire", "merge"):
            raise BadAnswer(f"{name} is pinned, so it stays")
        if decision["do"] == "retire":
            changes.retire(lesson, decision["reason"])
        elif decision["do"] == "merge":
            _merge(changes, name, decision["into"], decisions)
        elif decision["do"] == "reword":
            merged = [live[other] for other in decisions if decisions[other].get("into") == name]
            said = " ".join(
                " ".join([one.text, *one.evidence.values()]) for one in (lesson, *merged)
            )
            check_grounded(name, decision["rule"], said)
            reword(changes, lesson, decision.get("title", ""), decision["rule"], "tidied")
        elif lesson.target != GLOBAL:
            changes.put(
                lesson_fields.retargeted(changes, lesson, GLOBAL), "moved", "tidied into CLAUDE.md"
            )
    changes.messages += [
        f"{event.subject} {event.action}: {event.reason}" for event in changes.events
    ]
    return changes.plan("tidy")


def _merge(changes: Changeset, name: str, into: str, decisions: dict[str, dict[str, Any]]) -> None:
    lesson, host = changes.lessons[name], changes.lessons.get(into)
    if (
        not host
        or not changes.lines.placement(host)
        or decisions.get(into, {}).get("do") == "merge"
    ):
        raise BadAnswer(f'"into" of {name} must be another lesson, and one that stays')
    if lesson.target != PROJECT and host.target not in (GLOBAL, lesson.target):
        raise BadAnswer(f"{name} reaches further than {into}; merge the other way")
    changes.retire(lesson, f"merged into {into}")
    sources = tuple(dict.fromkeys((*host.sources, *lesson.sources)))
    after = host._replace(sources=sources, weight=max(host.weight, lesson.weight))
    changes.annotate(after, "merged", f"took in {name}")
