"""Makes, lists and revokes the tokens by which other machines reach `serve`.

promote-memory token add builder --scope write              for every project
promote-memory token add reviewer --scope read --project .  for this project only
promote-memory token list
promote-memory token revoke builder"""

from __future__ import annotations

import re
from typing import Annotated, NamedTuple, TypedDict

from promoter.context import Context
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal, wrong_usage
from promoter.store import consent, identity, tokens
from promoter.store.plan import Plan
from promoter.store.writer import carry_out
from promoter.verbs.shared.options import Flag, Word

_SCOPES = ("read", "write")


class Request(NamedTuple):
    action: Annotated[str, Word("add, list or revoke", "ACTION")] = "list"
    name: Annotated[str, Word("the token's name", "NAME")] = ""
    scope: Annotated[str, Flag("read, the default, or write", "SCOPE", choices=_SCOPES)] = "read"
    only: Annotated[str, Flag("the one project that it reaches; or give --project", "ID")] = ""


class Result(TypedDict):
    token: str | None
    revoked: str | None
    tokens: list[dict[str, str]]


def run(context: Context, project: Project, request: Request) -> Result:
    if request.action not in ("add", "list", "revoke"):
        raise wrong_usage("give add, list or revoke")
    if request.action != "list" and not re.fullmatch(r"[\w.-]{1,30}", request.name):
        raise wrong_usage("give a NAME of up to 30 letters, digits, dots and dashes")
    secret = _add(context, project, request) if request.action == "add" else None
    if context.is_rehearsal:
        raise consent.Rehearsed
    revoked = request.name if request.action == "revoke" else None
    if revoked:
        tokens.revoke(context, revoked)
    listed = [one._asdict() for one in tokens.listed(context).values()]
    return {"token": secret, "revoked": revoked, "tokens": listed}


def as_text(result: Result) -> str:
    if result["token"]:
        return f"{result['token']}\nIt is shown only now. Give it to the agent as PROMOTER_TOKEN."
    if result["revoked"]:
        return f"Revoked {result['revoked']}."
    lines = (
        f"{one['name']}: {one['scope']}, {one['project'] or 'every project'}, made {one['made']}"
        for one in result["tokens"]
    )
    return "\n".join(lines) or "There is no token."


def _add(context: Context, project: Project, request: Request) -> str:
    only = request.only and identity.all_ids(context, request.only)[0]
    if only and only not in identity.registered(context):
        hint = "`status --json` gives a project's id as `project_id`."
        raise Refusal(f"There is no project {request.only}", hint, "not_found")
    if context.caller != "user":
        question = f"Make a {request.scope} token, {request.name}, for your memory"
        carry_out(project, lambda: Plan("token", question=question))
    if project.was_named and not only:
        only = identity.id_for_writing(context, project.root)
    token = tokens.Token(request.name, request.scope, only, context.clock.today())
    return tokens.add(context, token)
