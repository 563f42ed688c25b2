"""What a confirm page says of a plan. A plan's messages tell of it as done, so none is used."""

from __future__ import annotations

from typing import Any, NamedTuple

from promoter import disk
from promoter.context import is_state_file
from promoter.editing.diff import render_diff
from promoter.hosts.claude_code.project import Project
from promoter.inbox.listing import POSTPONED_DAYS
from promoter.inbox.places import REACH
from promoter.store.edit import NOTE, REWRITTEN, edit_between
from promoter.store.plan import IS_UNDO, Event, Plan
from promoter.store.settings import settings_path
from promoter.text.document import Document
from promoter.verbs.inbox import Row
from promoter.web.actions import Press, Result, item_of, perform
from promoter.workspace.workspace import Workspace

_QUESTIONS = {
    "accept": "Accept this entry?",
    "reword": "Reword this lesson?",
    "pin": "Pin this lesson?",
    "unpin": "Unpin this lesson?",
    "restore": "Restore this lesson?",
    "retire": "Retire this lesson?",
    "repair": "Make this repair?",
    "mute": "Mute this failure?",
    "guard": "Start this guard?",
    "unguard": "End this guard?",
    "add": "Make this token?",
    "revoke": "Revoke this token?",
}
# One button can have either of two effects, and the question tells them apart.
_OTHER_QUESTIONS = {
    ("retire", "closed"): "Close this entry?",
    ("unguard", "unwatched"): "Stop counting this rule?",
}
_EFFECTS = {
    "promoted": "Load for {reach}",
    "repeated": "Add evidence to",
    "updated": "Update",
    "reworded": "Reword",
    "moved": "Move",
    "merged": "Merge",
    "removed": "Remove",
    "linked": "Link",
    "closed": "Close",
    "held": "Hold back",
    "guarded": "Start the guard of",
    "unguarded": "End the guard of",
    "unwatched": "Stop counting",
    "pinned": "Pin, so that no tidy or swap offers to remove it",
    "unpinned": "Unpin",
    "retired": "Stop loading",
    "restored": "Restore",
    "postponed": f"Put off for {POSTPONED_DAYS} days",
}


class Effect(NamedTuple):
    """`action` is its name in the log, and `order` says it as a thing still to do."""

    action: str
    order: str
    text: str


class Proposal(NamedTuple):
    """`press` is bound to what was found. Without a `plan_id`, `caveats` say why none is offered.

    `texts` has the files that the plan rests on, as they are, and `gone` the lessons that it
    would delete. `found` is the verb's result in a dry run.
    """

    press: Press
    plan_id: str
    question: str
    effects: list[Effect]
    caveats: list[str]
    diff: str
    other_diff: str
    item: Row | None
    found: Result
    texts: dict[str, str]
    gone: set[str]
    is_stuck: bool


def proposal_for(project: Project, press: Press) -> Proposal:
    """`project` is in a dry run."""
    if item := item_of(project, press):
        press = press.with_fields(evidence=press.field("evidence") or item["evidence_digest"])
    found: dict[str, Any] = {**perform(project, press), "token": None}
    if press.action == "undo" and found["run"] and not press.field("id"):
        press = press.with_fields(run=str(found["run"]))
    plan: Plan = project.context.previewed[-1]
    steps, state_dir = plan.steps(), project.state_dir
    has_effect = bool(steps or plan.tells_history or plan.takes_back)
    settings = settings_path(state_dir)
    shown = [one for one in steps if one.path == settings or not is_state_file(one.path, state_dir)]
    workspace = Workspace(project)
    notes = [event.before.path for event in plan.events if event.before]
    texts = {path: workspace.files.text(path) for path in (*(step.path for step in shown), *notes)}
    # A plan's own diff leaves out the notes, and but for an undo's, all in our own folder.
    others = [
        s
        for s in shown
        if s.role == NOTE or (disk.is_inside(s.path, state_dir) and plan.undo != IS_UNDO)
    ]
    events = () if press.action == "undo" else plan.events
    return Proposal(
        press,
        plan.id if has_effect else "",
        _question(press, plan, item, found),
        [_effect(workspace, event) for event in events if event.action in _EFFECTS],
        _caveats(press, plan, item, has_effect),
        plan.diff,
        "\n".join(render_diff(step, texts[step.path]) for step in others),
        item,
        found,
        texts,
        {event.subject for event in plan.events if event.before and not event.after},
        _is_stuck(plan),
    )


def changed_since(project: Project, proposal: Proposal) -> str:
    """A diff of what others have written to the plan's files."""
    files = Workspace(project).files
    diffs = (
        render_diff(edit, text)
        for path, text in proposal.texts.items()
        if (edit := edit_between(path, REWRITTEN, Document(text), files.text(path)))
    )
    return "\n".join(diffs)


def _question(press: Press, plan: Plan, item: Row | None, found: Result) -> str:
    if item:
        choice = press.field("choice")
        label = item["labels"].get(choice) or item["labels"]["keep"]
        return f"{item['heading']}: {label}?"
    if press.action == "undo":
        if not found["run"]:
            return f"Take back {press.field('id')}?"
        verb = "Skip" if _is_stuck(plan) else "Take back"
        return f"{verb} run {found['run']}, {found['run_name'].replace('`', '')}?"
    others = (_OTHER_QUESTIONS.get((press.action, event.action)) for event in plan.events)
    return next(filter(None, others), _QUESTIONS.get(press.action, "Decide this?"))


def _is_stuck(plan: Plan) -> bool:
    """An undo that has to leave all of its run as it is."""
    return bool(plan.takes_back and plan.evidence) and not (plan.events or plan.steps())


def _effect(workspace: Workspace, event: Event) -> Effect:
    lesson = event.after or event.before
    order = _EFFECTS[event.action].format(reach=REACH[lesson.target] if lesson else "")
    if event.before and event.after and event.before.target != event.after.target:
        order = f"Load for {REACH[event.after.target]}"
    has_words = event.action in ("unwatched", "postponed")
    text = lesson.text if lesson else event.reason if has_words else event.subject
    if event.handle and not lesson:
        text = next((one.title for one in workspace.entries if one.handle == event.handle), text)
    return Effect(event.action, order, text)


def _caveats(press: Press, plan: Plan, item: Row | None, has_effect: bool) -> list[str]:
    named = press.field("id").lower()
    refused = [
        f"{one.entry.name}: {one.reason}"
        for one in plan.verdicts
        if one.action != "promote" and named in (one.entry.handle, one.entry.id.lower())
    ]
    shown = [f"{item['heading']}:", item["text"], *map(str.strip, item["evidence"])] if item else []
    warnings = [line for line in plan.evidence.splitlines() if line.strip() not in {"", *shown}]
    # Where nothing would change, the messages only say how things stand.
    return [*refused, *(warnings if has_effect or warnings else plan.messages)]
