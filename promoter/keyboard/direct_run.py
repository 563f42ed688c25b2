"""Sends a brief's pages to the model one by one, with no turn of the conversation."""

from __future__ import annotations

from typing import Any

from promoter.agent import direct
from promoter.agent.answers import BadAnswer
from promoter.agent.protocol import Brief
from promoter.hosts.claude_code.project import Project
from promoter.keyboard import model_requests, pane
from promoter.keyboard.jobs import JOBS, Job
from promoter.keyboard.step import State, Step, saying
from promoter.refusal import Refusal
from promoter.workspace.workspace import Workspace

_REQUEST = {"maxTokens": 32_000, "thinking": True, "timeoutMs": 600_000}
_DOING = {
    "CANDIDATES": "Wording rules from your journals",
    "MESSAGES": "Reading your messages",
    "FAILURES": "Looking at commands that keep failing",
    "BROKEN RULES": "Looking at rules that were broken",
    "LOADED TEXT": "Reviewing what loads",
    "WATCHES": "Finding the rules that can be counted",
    "TRIAL OF WATCHES": "Checking the counts against past calls",
}


def started(project: Project, job_name: str, arguments: dict[str, Any]) -> Step:
    job = JOBS[job_name](project, arguments, "")
    if job.brief.pages:
        job.brief.keep()
    return _next(project, job, {"job": job_name, "arguments": arguments, "plan": job.brief.id})


def replied(project: Project, state: State, reply: dict[str, Any]) -> Step:
    job = JOBS[state["job"]](project, state["arguments"], state["plan"])
    brief = job.brief
    if len(brief.answers) + 1 != state["page"]:
        hint = f"Type {job.command} again to go on."
        raise Refusal("Another run has answered these pages meanwhile", hint, "stale")
    if model_requests.may_lack_schemas(reply, state):
        return _asking(project, brief, {**state, "takes_no_schema": True})
    if not reply["isAnswered"]:
        raise _stopped(job, *model_requests.failure(reply))
    try:
        brief.answer(direct.decisions_in(reply["text"]))
    except BadAnswer as refusal:
        if not state.get("refused"):
            return _asking(project, brief, {**state, "refused": [reply["text"], refusal.message]})
        _salvage(job, reply["text"])
    brief.keep()
    return _next(project, job, {**state, "refused": None})


def _next(project: Project, job: Job, state: State) -> Step:
    if not job.brief.is_answered:
        return _asking(project, job.brief, state)
    report = job.land()
    opened = None if state["arguments"].get("dry_run") else pane.opened(project)
    if not (opened and (waiting := pane.what_waits(opened, state["job"] == "promotion"))):
        return saying(report)
    return {**opened, "say": saying(f"{report}\n\n{waiting}")["say"]}


def _asking(project: Project, brief: Brief, state: State) -> Step:
    number = len(brief.answers) + 1
    page = brief.pages[number - 1]
    ask = model_requests.request(page, page.text(brief.decisions), state)
    progress, known = _DOING.get(page.section, "Asking the model"), len(brief.first_pages)
    # Which pages follow these depends on the answers, so a total with them would grow.
    progress += f": page {number} of {known}" * (number <= known)
    progress += ", second try" * bool(state.get("refused"))
    ask.update(_REQUEST, model=model_requests.chosen_model(Workspace(project).settings))
    return {"state": {**state, "page": number}, "progress": f"{progress}…", "ask": ask}


def _salvage(job: Job, text: str) -> None:
    try:
        job.brief.salvage(direct.decisions_in(text))
    except BadAnswer as unreadable:
        why = f"its second reply could not be used either. {unreadable.message}"
        raise _stopped(job, why, "Try another model with /model if this happens again") from None


def _stopped(job: Job, why: str, advice: str) -> Refusal:
    done, pages = len(job.brief.answers), len(job.brief.pages)
    kept = " The pages before it are answered, and will not be sent again." * bool(done)
    again = f"type {job.command} again to go on."
    return Refusal(
        f"The model did not answer page {done + 1} of {pages}: {why}.\nNothing was written.{kept}",
        f"{advice}, then {again}" if advice else again[0].upper() + again[1:],
    )
