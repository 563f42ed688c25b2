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

    def context(self) -> Context:
        context = copy.copy(self._base)
        context.caller, context.can_ask = ("client", False) if self.token else ("user", True)
        context.origin = f"token {self.token.name}" if self.token else ""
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

    def folder_for(self, verb: Verb, project_id: str, repository: object = None) -> str:
        """Refuses a verb or a project that is beyond this caller."""
        if self.token and self.token.scope != "write" and verb.writes:
            hint = "Ask the server's owner for a write token."
            raise Refusal(f"A read token cannot call `{verb.name}`", hint, "forbidden")
        only = self.token.project if self.token else ""
        known = self._recognised(repository) if isinstance(repository, dict) else ""
        is_unknown = isinstance(repository, dict) and repository.get("remote") and not known
        wanted = project_id or known or only or ("" if is_unknown else self._first)
        if folder := self.projects().get(identity.all_ids(self._base, wanted)[0]):
            return folder
        if only:
            raise Refusal("This token is for another project", "Leave out `project`.", "forbidden")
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

    def _recognised(self, repository: Mapping[str, Any]) -> str:
        remote, commit = (str(repository.get(key, "")) for key in ("remote", "root_commit"))
        return identity.matching(identity.registered(self._base), remote, commit)
