"""Makes, lists and revokes the tokens that other machines use to connect to `serve`.

promote-memory token add builder --scope write              for every project
promote-memory token add reviewer --scope read --project .  for this project only
promote-memory token list
promote-memory token revoke builder"""

from __future__ import annotations

import re
from typing import Annotated, NamedTuple, TypedDict

from promoter.context import Context
from promoter.editing.changeset import Changeset
from promoter.hosts.claude_code.project import Project
from promoter.refusal import Refusal, wrong_usage
from promoter.store import identity, tokens
from promoter.store.plan import PASSED_OVER, Plan
from promoter.store.writer import carry_out
from promoter.text.document import digest
from promoter.verbs.shared.options import Flag, Word
from promoter.workspace.workspace import Workspace

_SCOPES = ("read", "write")


class Request(NamedTuple):
    action: Annotated[str, Word("add, list or revoke", "ACTION")] = "list"
    name: Annotated[str, Word("the token's name", "NAME")] = ""
    scope: Annotated[str, Flag("read, the default, or write", "SCOPE", choices=_SCOPES)] = "read"
    only: Annotated[str, Flag("limit the token to this project; --project does the same", "ID")] = (
        ""
    )


class Result(TypedDict):
    token: str | None
    revoked: str | None
    tokens: list[dict[str, str]]


def run(context: Context, project: Project, request: Request) -> Result:
    if request.action not in ("add", "list", "revoke"):
        raise wrong_usage("give add, list or revoke")
    if request.action != "list" and not re.fullmatch(r"[\w.-]{1,30}", request.name):
        raise wrong_usage("give a NAME of up to 30 letters, digits, dots and dashes")
    secret = tokens.new_secret() if request.action == "add" else None
    revoked = request.name if request.action == "revoke" else None
    if request.action != "list":
        carry_out(project, lambda: _plan(Workspace(project), request, secret), project.was_named)
    listed = [
        {**one._asdict(), "id": _id(hashed)} for hashed, one in tokens.listed(context).items()
    ]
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


def _plan(workspace: Workspace, request: Request, secret: str | None) -> Plan:
    """`undo` passes over it, so that no revoked token comes back by accident."""
    changes, path = Changeset(workspace), tokens.path_in(workspace.project.state_dir)
    # A later token may get the same name, and a yes to revoking this one is not for that.
    named = [h for h, one in tokens.parsed(changes.text(path)).items() if one.name == request.name]
    if secret:
        token = tokens.Token(
            request.name, request.scope, _only(workspace, request), workspace.today
        )
        changes.rewrite(path, tokens.with_token(changes.text(path), token, secret))
    else:
        changes.rewrite(path, tokens.without(changes.text(path), request.name))
    plan_id = digest(repr(request), workspace.project.root, *named, length=10)
    return changes.plan("token", PASSED_OVER)._replace(given_id=plan_id)


def _id(hashed: str) -> str:
    return digest(hashed, length=8)


def _only(workspace: Workspace, request: Request) -> str:
    if not request.only:
        return workspace.project_id if workspace.project.was_named else ""
    only = identity.all_ids(workspace.context, request.only)[0]
    if only not in identity.registered(workspace.context):
        hint = "`status --json` gives a project's id as `project_id`."
        raise Refusal(f"There is no project {request.only}", hint, "not_found")
    return only
