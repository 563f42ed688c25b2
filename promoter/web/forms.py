"""The routes of the forms. A POST only redirects: to a step's confirm page, then to its result."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from urllib.parse import quote, unquote, urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal
from promoter.verbs import door
from promoter.web.actions import FIELDS, Press, item_of, perform
from promoter.web.caller import Caller
from promoter.web.proposals import Proposal, changed_since, proposal_for
from promoter.web.rendering import Page, page_route, rendered
from promoter.web.steps import SECRET_SECONDS, Outcome, Step, Steps

_STEPS = Steps()


def _pressed(request: Request) -> Response:
    caller, form = request.state.caller, request.state.form
    fields = {name: " ".join(form[name].split()) for name in ("rule", "reason") if name in form}
    fields = {**{name: form[name] for name in FIELDS if name in form}, **fields}
    action = request.path_params.get("action", form.get("action", ""))
    press = Press(request.path_params.get("project", ""), action, fields)
    step, context = Step(press, _page_before(request)), caller.context().as_dry_run()
    try:
        with door.as_refusals(context):
            step.proposal = proposal_for(_project(caller, context, press), press)
    except Refusal as refusal:
        step.outcome = _refused(caller, press, refusal)
    address = f"{_start(request)}/steps/{_STEPS.add(step)}"
    return RedirectResponse(f"{address}/result" if step.outcome else address, 303)


def _confirmed(request: Request) -> Response:
    key = request.path_params["key"]
    _STEPS.use(key, partial(_carried_out, request.state.caller))
    return RedirectResponse(f"{_start(request)}/steps/{quote(key, safe='')}/result", 303)


def _carried_out(caller: Caller, proposal: Proposal) -> Outcome:
    context, press = caller.context(), proposal.press
    context.agreed_plan = proposal.plan_id
    try:
        with door.as_refusals(context):
            result = dict(perform(_project(caller, context, press), press))
    except Refusal as refusal:
        return _refused(caller, press, refusal, proposal)
    secret = result.pop("token", None) or ""
    return Outcome(result, secret=secret)


def _refused(
    caller: Caller, press: Press, refusal: Refusal, proposal: Proposal | None = None
) -> Outcome:
    outcome, context = Outcome(refusal=refusal), caller.context().as_dry_run()
    # The refusal is told even if what has changed cannot be read.
    with suppress(Refusal), door.as_refusals(context):
        project = _project(caller, context, press)
        outcome.changes = changed_since(project, proposal) if proposal else ""
        outcome.item = item_of(project, press)
    return outcome


def _project(caller: Caller, context: Context, press: Press) -> Project:
    return Project(context, caller.folder(press.project))


def _start(request: Request) -> str:
    project = request.path_params.get("project")
    return f"/p/{quote(project, safe='')}" if project else "/tokens"


def _page_before(request: Request) -> str:
    """Only ever a page of this server, and never another step."""
    start = _start(request)
    try:
        referrer = urlsplit(request.headers.get("referer", ""))
    except ValueError:
        return start
    _, is_step, rest = referrer.path.partition("/steps/")
    if is_step:
        return earlier.back if (earlier := _STEPS.get(rest.partition("/")[0])) else start
    is_ours = referrer.netloc == request.url.netloc and referrer.path[1:2] not in ("/", "\\")
    return referrer.path + f"?{referrer.query}" * bool(referrer.query) if is_ours else start


def _step_page(request: Request) -> Response:
    step, start = _STEPS.get(request.path_params["key"]), _start(request)
    if not step or step.press.project != request.path_params.get("project", ""):
        return rendered(request, ("forgotten.html", {"back": start}), 404)
    proposal, outcome, back = step.proposal, step.outcome, step.back
    press = proposal.press if proposal else step.press
    values: dict[str, object] = {"press": press, "proposal": proposal}
    if not step.press.project:
        values = {**values, **_about_tokens(request)}
    if not outcome:
        confirm = f"{start}/steps/{request.path_params['key']}"
        return rendered(request, ("confirm.html", {**values, "back": back, "confirm": confirm}))
    if outcome.refusal:
        return rendered(request, ("not_done.html", {**values, "back": back, "outcome": outcome}))
    if proposal and unquote(back.partition("?")[0]).rpartition("/")[2] in proposal.gone:
        back = start
    is_revisited = not request.url.path.endswith("/result")
    done = {"back": back, "outcome": outcome, "is_revisited": is_revisited}
    return rendered(request, ("done.html", {**values, **done}))


def _about_tokens(request: Request) -> dict[str, object]:
    scheme = "https" if request.headers.get("x-forwarded-proto") == "https" else request.url.scheme
    return {
        **_tokens(request.state.caller, {})[1],
        "server": f"{scheme}://{request.url.netloc}",
        "minutes": SECRET_SECONDS // 60,
    }


def _tokens(caller: Caller, given: dict[str, str]) -> Page:
    return "tokens.html", {**caller.call("token", "", {}), "projects": caller.projects()}


ROUTES = [
    page_route("/tokens", _tokens),
    Route("/tokens", _pressed, methods=["POST"]),
    Route("/p/{project}/do/{action}", _pressed, methods=["POST"]),
    *(
        route
        for start in ("/p/{project}", "/tokens")
        for route in (
            Route(start + "/steps/{key}", _confirmed, methods=["POST"]),
            Route(start + "/steps/{key}", _step_page),
            Route(start + "/steps/{key}/result", _step_page),
        )
    ),
]
