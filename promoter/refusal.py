"""The one error that reaches a caller."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    RefusalCode = Literal[
        "refused",
        "usage",
        "not_found",
        "ambiguous",
        "stale",
        "bad_answer",
        "bad_settings",
        "over_budget",
        "forbidden",
        "busy",
        "unreachable",
        "disk_full",
        "not_writable",
        "internal",
    ]


USAGE_HINT = "The verb's --help shows how it is used."


class Refusal(Exception):
    """Something was not done: what stood in the way, and what to try."""

    def __init__(self, message: str, hint: str, code: RefusalCode = "refused") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.code = code

    def __str__(self) -> str:
        return f"{self.message}\nHint: {self.hint}"


def wrong_usage(message: str) -> Refusal:
    return Refusal(message, USAGE_HINT, "usage")
