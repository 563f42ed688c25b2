"""Tells from a call's error why it did not run. A hook imports this."""

from __future__ import annotations

OUR_DENIAL = "[promote-memory] This call was not run"
BEFORE_THE_USERS_WORDS = "the user said:\n"
_REJECTED = ("The user doesn't want to proceed", "The user doesn't want to take this action")
_DENIED = "Permission for this tool use was denied"


def is_rejection(error: str) -> bool:
    is_with_words = error.startswith(_DENIED) and BEFORE_THE_USERS_WORDS in error
    return is_with_words or error.startswith(_REJECTED)


def is_our_denial(error: str) -> bool:
    """The host may put the hook's name first. A command that only printed the words has failed."""
    return OUR_DENIAL in error[:300] and not error.startswith("Exit code")
