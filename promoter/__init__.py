"""Turns what you keep teaching Claude Code into a few rules that load.

Each verb is a function here. They load on first use, because every hook imports this package.
"""

from __future__ import annotations

from promoter.refusal import Refusal as Refusal

__version__ = "0.3.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def __getattr__(name: str) -> Any:
    # `from promoter import disk` asks here first, and must not load the table of verbs.
    if name == "__all__" or not (name.startswith("_") or _is_a_module(name)):
        from promoter import api

        if name == "__all__":
            return ["Refusal", *api.VERBS]
        if name in api.VERBS:
            return api.function_for(name)
    raise AttributeError(f"module 'promoter' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__getattr__("__all__"), "__version__"]


def _is_a_module(name: str) -> bool:
    import os

    path = os.path.join(os.path.dirname(__file__), name)
    return os.path.isdir(path) or os.path.isfile(f"{path}.py")
