"""`re`, imported at its first use. That spares the failure hook where an error needs no pattern."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match, compile, findall, fullmatch, match, search, sub

    __all__ = ["Match", "compile", "findall", "fullmatch", "match", "search", "sub"]
else:

    def __getattr__(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        import re

        return globals().setdefault(name, getattr(re, name))
