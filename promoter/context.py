"""All that a verb may know of the process that calls it. A front end builds it."""

from __future__ import annotations

import os

from promoter.clock import Clock
from promoter.disk import is_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any, Literal

    Caller = Literal["user", "agent", "noticing", "client"]


_NOTES = "notes"


class Context:
    """`variables` is a copy of the environment, for the host's settings and for git.

    `caller` is the user, an agent in its shell, noticing, or a client: a model over MCP, or a
    `token`. `origin` names a client or another agent, and is stamped on what it files.
    `claudes_turn` is set if our hook saw Claude make this call, and `typed_turn` if a
    command that the user typed covers it. `can_ask` says whether a person is
    there to answer a question, and `nonce` is the proof that they were asked. `words` are the
    command line, for a hint. With `agreed_plan`, no other plan may land.

    In a dry run the writer only gathers plans in `previewed`. A probe is the dry run by which the
    hook finds the gate's question, and it keeps nothing at all. `checkout` has the `branch` and
    `commit` of a caller who works in a clone on another machine. With `has_pane`, the call comes
    from the mod, which shows the inbox itself.
    """

    def __init__(
        self,
        *,
        home: str,
        config_dir: str,
        cache_dir: str,
        directory: str,
        variables: Mapping[str, str],
        clock: Clock,
        caller: Caller = "user",
        can_ask: bool = True,
        read_input: Callable[[], str] = str,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> None:
        self.home, self.config_dir, self.cache_dir = home, config_dir, cache_dir
        self.state_dir = os.path.join(config_dir, "promote-memory")
        self.global_notes_dir = os.path.join(self.state_dir, _NOTES)
        self.directory, self.variables, self.clock = directory, variables, clock
        self.caller, self.can_ask = caller, can_ask
        self.read_input, self.progress = read_input, progress
        self.origin = self.claudes_turn = self.typed_turn = self.nonce = self.agreed_plan = ""
        self.words: list[str] = []
        self.is_dry_run = self.is_probe = self.has_pane = False
        self.previewed: list[Any] = []
        self.token: Any = None
        self.checkout: Mapping[str, str] = {}

    def as_dry_run(self) -> Context:
        if self.is_dry_run:
            return self
        dry = object.__new__(Context)
        vars(dry).update(vars(self), is_dry_run=True, previewed=[])
        return dry

    def cover_by_typed_command(self, turn: str) -> None:
        """The user typed what this call does. Under `claude -p`, an agent may have."""
        self.claudes_turn, self.typed_turn = "", turn
        if self.can_ask:
            self.caller = "user"

    def absolute(self, path: str, start: str = "") -> str:
        """A path as someone wrote it in `start`, or in the working directory."""
        if path[:2] in ("~", "~/", f"~{os.sep}"):
            path = self.home + path[1:]
        return os.path.normpath(os.path.join(start or self.directory, path))


def is_state_file(path: str, state_dir: str) -> bool:
    """A file of ours that holds nobody's text, such as the accepted guards or the tokens."""
    return is_inside(path, state_dir) and not is_inside(path, os.path.join(state_dir, _NOTES))
