"""Which projects a token reaches, and which of them a remote caller means."""

from __future__ import annotations

import os
from collections.abc import Mapping

from promoter.context import Context
from promoter.refusal import Refusal
from promoter.store import identity


def projects(context: Context) -> dict[str, str]:
    """Each project that the caller reaches, with its folder."""
    only = context.token.project if context.token else ""
    ids = identity.all_ids(context, only) if only else None
    return {
        project_id: folder
        for project_id, aliases in identity.registered(context).items()
        if ids is None or project_id in ids
        if (folder := next(filter(os.path.isdir, aliases["paths"]), ""))
    }


def folder_for(
    context: Context, project_id: str, repository: Mapping[str, str] | None, default: str
) -> str:
    """By the id, else by the caller's clone, else the token's one project or the `default`."""
    only = context.token.project if context.token else ""
    wanted = project_id or (_recognised(context, repository) if repository else only or default)
    if folder := projects(context).get(identity.all_ids(context, wanted)[0]):
        return folder
    if only:
        raise _for_another_project()
    if not context.token:
        raise Refusal("There is no such project", "The first page lists them.", "not_found")
    hint = "Give its id as `project`, or in PROMOTER_PROJECT; `status --json` has it."
    raise Refusal("The server does not know which project this is", hint, "not_found")


def check(context: Context, root: str, verb: str, writes: bool) -> None:
    token = context.token
    if token and token.scope != "write" and writes:
        hint = "Ask the server's owner for a write token."
        raise Refusal(f"A read token cannot call `{verb}`", hint, "forbidden")
    if token and token.project and identity.id_of(context, root) not in projects(context):
        raise _for_another_project()


def _for_another_project() -> Refusal:
    hint = (
        "Work in the project that it was made for, or ask for another token. "
        "If this is that project, give its id in PROMOTER_PROJECT."
    )
    return Refusal("This token is for another project", hint, "forbidden")


def _recognised(context: Context, repository: Mapping[str, str]) -> str:
    """By remote and first commit, or else only where one project alone could be meant."""
    known, reach = identity.registered(context), projects(context)
    remote, commit, name = (repository.get(k, "") for k in ("remote", "root_commit", "name"))
    if found := identity.matching(known, remote, commit):
        return found

    def could_be(aliases: identity.Aliases) -> bool:
        # A shallow clone has another first commit, and a copy may have lost its remote.
        if remote and aliases["remotes"]:
            return remote in aliases["remotes"]
        return not (commit and aliases["root_commits"]) or commit in aliases["root_commits"]

    possible = [one for one in reach if could_be(known[one])]
    likely = [
        one
        for one in possible
        if remote in known[one]["remotes"]
        or commit in known[one]["root_commits"]
        or name == os.path.basename(reach[one])
    ]
    candidates = likely or (possible if len(reach) == 1 else [])
    return candidates[0] if len(candidates) == 1 else ""
