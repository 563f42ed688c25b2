"""Who sent a request, and the verbs as they may call them."""

from __future__ import annotations

import copy
import os
from collections.abc import Mapping
from typing import Any

from promoter.context import Context
from promoter.refusal import Refusal
from promoter.store import identity
from promoter.store.consent import Rehearsed
from promoter.store.plan import Plan
from promoter.store.tokens import Token
from promoter.verbs import door
from promoter.verbs.table import VERBS, Verb


class Caller:
    """Without a token it is the owner. `first` is the project that the server was started in."""

    def __init__(self, base: Context, first: str, csrf: str, token: Token | None = None) -> None:
        self._base, self._first, self.csrf, self.token = base, first, csrf, token

    def context(self, repository: Mapping[str, str] | None = None) -> Context:
        context = copy.copy(self._base)
        context.caller, context.can_ask = ("client", False) if self.token else ("user", True)
        context.origin = f"token {self.token.name}" if self.token else ""
        if repository and "branch" in repository:
            context.checkout = {key: repository.get(key, "") for key in ("branch", "commit")}
        return context

    def projects(self) -> dict[str, str]:
        only = self.token and self.token.project
        ids = identity.all_ids(self._base, only) if only else None
        return {
            project_id: folder
            for project_id, aliases in identity.registered(self._base).items()
            if ids is None or project_id in ids
            if (folder := next(filter(os.path.isdir, aliases["paths"]), ""))
        }

    def folder_for(
        self, verb: Verb, project_id: str, repository: Mapping[str, str] | None = None
    ) -> str:
        """Refuses a verb or a project that is beyond this caller."""
        if self.token and self.token.scope != "write" and verb.writes:
            hint = "Ask the server's owner for a write token."
            raise Refusal(f"A read token cannot call `{verb.name}`", hint, "forbidden")
        only, projects = self.token.project if self.token else "", self.projects()
        wanted = project_id or (self._recognised(repository) if repository else only or self._first)
        if folder := projects.get(identity.all_ids(self._base, wanted)[0]):
            return folder
        if only:
            hint = "Work in the project that it was made for, or ask for another token."
            raise Refusal("This token is for another project", hint, "forbidden")
        if not self.token:
            raise Refusal("There is no such project", "The first page lists them.", "not_found")
        hint = "Give its id as `project`, or in PROMOTER_PROJECT; `status --json` has it."
        raise Refusal("The server does not know which project this is", hint, "not_found")

    def call(self, verb: str, project_id: str, arguments: Mapping[str, Any]) -> Any:
        return self._call(self.context(), verb, project_id, arguments)

    def preview(self, verb: str, project_id: str, arguments: Mapping[str, Any]) -> Plan:
        context = self.context()
        context.is_rehearsal = True
        try:
            self._call(context, verb, project_id, arguments)
        except Rehearsed as rehearsed:
            return rehearsed.plan or Plan(verb)
        return Plan(verb)

    def _call(
        self, context: Context, name: str, project_id: str, arguments: Mapping[str, Any]
    ) -> Any:
        verb = VERBS[name]
        folder = self.folder_for(verb, project_id) if project_id or self.token else ""
        return door.call(context, verb, arguments, folder)

    def _recognised(self, repository: Mapping[str, str]) -> str:
        """By remote and first commit, or else only where one project alone could be meant."""
        known, reach = identity.registered(self._base), self.projects()
        remote, commit, name = (repository.get(k, "") for k in ("remote", "root_commit", "name"))
        if found := identity.matching(known, remote, commit):
            return found
        # A shallow clone has another first commit, and a copy may have lost its remote.
        possible = [
            one for one in reach if not remote or remote in (known[one]["remotes"] or [remote])
        ]
        likely = [
            one
            for one in possible
            if remote in known[one]["remotes"]
            or commit in known[one]["root_commits"]
            or name == os.path.basename(reach[one])
        ]
        candidates = likely or (possible if len(reach) == 1 else [])
        return candidates[0] if len(candidates) == 1 else ""
