"""Who sent a request, and the verbs as they may call them."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from typing import Any

from promoter.context import Context
from promoter.store import token_scope
from promoter.store.tokens import Token
from promoter.verbs import door
from promoter.verbs.table import VERBS
from promoter.web.projects import Place, folder_of, place_of, places


class Caller:
    """Without a token it is the owner. `first` is the project that the server was started in."""

    def __init__(self, base: Context, first: str, csrf: str, token: Token | None = None) -> None:
        self._base, self._first, self.csrf, self.token = base, first, csrf, token

    def context(self, repository: Mapping[str, str] | None = None) -> Context:
        context = copy.copy(self._base)
        context.caller, context.can_ask = ("client", False) if self.token else ("user", True)
        context.origin = f"token {self.token.name}" if self.token else ""
        context.token = self.token
        if repository and "branch" in repository:
            context.checkout = {key: repository.get(key, "") for key in ("branch", "commit")}
        return context

    def projects(self) -> dict[str, str]:
        return token_scope.projects(self.context())

    def folder_for(self, project_id: str, repository: Mapping[str, str] | None = None) -> str:
        return token_scope.folder_for(self.context(), project_id, repository, self._first)

    def places(self) -> list[Place]:
        return places(self.context(), self._first)

    def place(self, key: str) -> Place:
        return place_of(self.context(), self._first, key)

    def call(self, verb: str, project_id: str, arguments: Mapping[str, Any]) -> Any:
        return door.call(self.context(), VERBS[verb], arguments, self.folder(project_id))

    def folder(self, project_id: str) -> str:
        if self.token:
            return self.folder_for(project_id)
        return folder_of(self.context(), self._first, project_id) if project_id else ""
