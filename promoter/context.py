"""All that a verb may know of the process that calls it. A front end builds it."""

from __future__ import annotations

import os

from promoter.clock import Clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Literal

    Caller = Literal["user", "agent", "client"]


class Context:
    """`variables` is a copy of the environment, for the host's settings and for git.

    `caller` is the user in a shell of their own, an agent in its shell, or a client: a model over
    MCP, or a token. `origin` names a client or another agent, and is stamped on what it files.
    `can_ask` says whether a person is there to answer a question.
    `nonce` is the proof that they were asked, and `command` how they would make this call alone.
    In a rehearsal, the writer plans and stops. `checkout` has the `branch` and `commit` of a caller
    who works in a clone on another machine.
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
        self.global_notes_dir = os.path.join(self.state_dir, "notes")
        self.directory, self.variables, self.clock = directory, variables, clock
        self.caller, self.can_ask = caller, can_ask
        self.read_input, self.progress = read_input, progress
        self.nonce, self.command, self.is_rehearsal = "", "", False
        self.origin = ""
        self.checkout: Mapping[str, str] = {}

    @property
    def has_limited_reach(self) -> bool:
        """A client, or an agent in whose shell the user cannot be asked for a yes."""
        return self.caller == "client" or bool(self.origin)

    def absolute(self, path: str, start: str = "") -> str:
        """A path as someone wrote it in `start`, or in the working directory."""
        if path[:2] in ("~", "~/", f"~{os.sep}"):
            path = self.home + path[1:]
        return os.path.normpath(os.path.join(start or self.directory, path))
