"""The library: one function a verb. Each returns what `--json` prints, or raises Refusal."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from promoter.hosts.process import this_process
from promoter.verbs import door
from promoter.verbs.shared.options import fields_of
from promoter.verbs.table import offered_by

VERBS = offered_by("library")


@cache
def function_for(name: str) -> Callable[..., dict[str, Any]]:
    verb = VERBS[name]

    def function(
        project: str | os.PathLike[str] = "",
        *,
        environment: Mapping[str, str] | None = None,
        **request: Any,
    ) -> dict[str, Any]:
        return dict(door.call(this_process(environment), verb, request, os.fspath(project)))

    signature = inspect.signature(function)
    *ours, rest = signature.parameters.values()
    keywords = [
        rest.replace(
            name=field.name,
            kind=rest.KEYWORD_ONLY,
            default=rest.empty if field.is_required else field.default,
            annotation=field.type,
        )
        for field in fields_of(verb.module.Request)
    ]
    vars(function)["__signature__"] = signature.replace(parameters=[*ours, *keywords])
    function.__name__ = function.__qualname__ = name
    function.__doc__, function.__module__ = verb.module.__doc__, "promoter"
    return function
