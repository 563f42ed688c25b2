"""After a turn, in the background: sorts what the user said, words it, files it and offers it.

Its state has the `transcript`, the `position` reached in it, and `since` when messages count.
While a request is out, it also has the `stage`, the `messages` in question, and for the last stage
the loaded `rule` that was broken.
"""

from __future__ import annotations

from contextlib import closing
from typing import Any

from promoter.agent import direct, noticing
from promoter.agent.answers import Answers, BadAnswer
from promoter.agent.guard_offers import GuardPage, offer_of
from promoter.agent.message_pages import Messages
from promoter.agent.protocol import Page
from promoter.agent.salvage import REFUSED, good_part
from promoter.conversations.typed_messages import TypedMessage, said_since
from promoter.hosts.claude_code.project import Project
from promoter.keyboard import model_requests, row
from promoter.keyboard.step import State, Step
from promoter.store.plan import PASSED_OVER, Plan
from promoter.store.spending import Spending
from promoter.store.writer import carry_out
from promoter.workspace.workspace import Workspace

_MOST_AT_ONCE = 5
_SORTING = {"maxTokens": 300, "timeoutMs": 60_000}
_WORDING = {"maxTokens": 4_000, "timeoutMs": 120_000}


def after_turn(project: Project, state: State | None, event: dict[str, Any]) -> Step:
    """`since` is when the turn before ended. What was said before that is left to a run."""
    path, settings = event["transcript"], Workspace(project).settings
    if not (path and settings["learn_from_conversations"] and settings["notice"]):
        return {"state": None}
    if not (state and state["transcript"] == path):
        state = {"transcript": path, "position": (0, 0), "since": event["since"]}
    found, position = said_since(path, event["conversation"], tuple(state["position"]))
    new = [one for one in found if one.at >= state["since"] and noticing.may_teach(one)]
    return looked_at(project, {**state, "position": position}, new)


def looked_at(project: Project, state: State, messages: list[TypedMessage]) -> Step:
    workspace, messages = Workspace(project), messages[-_MOST_AT_ONCE:]
    if messages:
        with closing(Spending(project.context, writing=True)) as spending:
            cap = workspace.settings["notice_messages_a_day"]
            messages = messages[: spending.reserve(len(messages), cap)]
    if not messages:
        return _finished(state)
    return _asking(workspace, {**state, "stage": "sorting", "messages": messages})


def replied(project: Project, state: State, reply: dict[str, Any]) -> Step:
    workspace = Workspace(project)
    if model_requests.may_lack_schemas(reply, state):
        return _asking(workspace, {**state, "takes_no_schema": True})
    _record(project, reply)
    if not (reply["isAnswered"] and (page := _page(workspace, state))):
        return _with_broken_rule(workspace, state)
    try:
        answers = _read(page, reply["text"], is_last_try=bool(state.get("refused")))
    except BadAnswer as refusal:
        if state.get("refused"):
            return _with_broken_rule(workspace, state)
        return _asking(workspace, {**state, "refused": [reply["text"], refusal.message]})
    state = {**state, "refused": None}
    if isinstance(page, GuardPage):
        _offer_guard(workspace, page, answers)
        return _with_broken_rule(Workspace(project), state)
    if not answers:
        return _finished(state)
    if state["stage"] == "wording":
        return _filed(project, state, answers)
    chosen = [_messages(workspace, state).message(name) for name in answers]
    return _asking(workspace, {**state, "stage": "wording", "messages": chosen})


def _filed(project: Project, state: State, answers: Answers) -> Step:
    tries: list[noticing.Noticed] = []

    def make_plan() -> Plan:
        tries.append(noticing.noticed(_messages(Workspace(project), state), answers))
        return tries[-1].plan

    plan, workspace = carry_out(project, make_plan), Workspace(project)
    _, again, broken = tries[-1]
    if offer := row.for_new_rules(workspace, plan.new_items):
        return {**_finished(state), "row": offer}
    if broken:
        state = {**state, "stage": "guard", "rule": broken[0].text}
        is_asked = _page(workspace, state)
        return _asking(workspace, state) if is_asked else _with_broken_rule(workspace, state)
    reminder = row.for_waiting_rule(workspace, again[0]) if again else None
    return {**_finished(state), "row": reminder} if reminder else _finished(state)


def _offer_guard(workspace: Workspace, page: GuardPage, answers: Answers) -> None:
    """The replay reads every transcript, so it is made before the lock is taken."""
    offers = tuple(
        offer_of(workspace, page.broken[name], one["guard"]).offer
        for name, one in answers.items()
        if "guard" in one
    )
    readings = tuple(broken.reading for broken in page.broken.values())
    plan = Plan("notice", offers=offers, readings=readings, undo=PASSED_OVER)
    carry_out(workspace.project, lambda: plan)


def _with_broken_rule(workspace: Workspace, state: State) -> Step:
    offer = row.for_broken_rule(workspace, state["rule"]) if state.get("rule") else None
    return {**_finished(state), "row": offer} if offer else _finished(state)


def _finished(state: State) -> Step:
    return {"state": {key: state[key] for key in ("transcript", "position", "since")}}


def _asking(workspace: Workspace, state: State) -> Step:
    if not (page := _page(workspace, state)):
        return _finished(state)
    ask = model_requests.request(page, page.text({}), state)
    model = model_requests.chosen_model(workspace.settings)
    if state["stage"] == "sorting":
        ask.update(_SORTING, model=workspace.settings["notice_model"] or model)
    else:
        ask.update(_WORDING, model=model)
    return {"state": state, "ask": ask}


def _page(workspace: Workspace, state: State) -> Page | None:
    if state["stage"] == "guard":
        return noticing.guard_page(workspace, state["rule"])
    messages = _messages(workspace, state)
    is_first = state["stage"] == "sorting"
    return noticing.SortingPage(messages) if is_first else noticing.wording_page(messages)


def _messages(workspace: Workspace, state: State) -> Messages:
    return noticing.numbered(workspace, [TypedMessage(*one) for one in state["messages"]])


def _read(page: Page, text: str, is_last_try: bool) -> Answers:
    answer = direct.decisions_in(text)
    given = good_part(page.read, answer, {}) if is_last_try else page.read(answer, {})
    return {name: one for name, one in given.items() if one["do"] != REFUSED}


def _record(project: Project, reply: dict[str, Any]) -> None:
    usage = reply.get("usage") or {}
    sent = sum(count for name, count in usage.items() if name.endswith("input_tokens"))
    with closing(Spending(project.context, writing=True)) as spending:
        if reply["isAnswered"] or reply.get("reason") == "empty-reply":
            spending.answered(sent, usage.get("output_tokens", 0))
        else:
            spending.back_off(model_requests.failure(reply)[0])
