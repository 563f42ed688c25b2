"""Promote the errors and learnings noted in Claude Code into a few rules that load.

The names load on first use, because hooks import this package on every failed command.
"""

__version__ = "0.1.0"
__all__ = ["Refusal", "apply", "plan", "status", "undo"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from promoter.api import Refusal, apply, plan, status, undo


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'promoter' has no attribute {name!r}")
    from promoter import api

    return getattr(api, name)
