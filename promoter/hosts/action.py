"""What a tool call is about to do, in any host: run a command, or change a file."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

# How a past call ended. It was rejected by the user, or denied by a guard of ours.
RAN, FAILED, REJECTED, DENIED = "ran", "failed", "rejected", "denied"
# Among the calls of a conversation, this marks where it was compacted.
COMPACTED = "compacted"


class Action:
    """It has a `command` or a `path`. `tree` is the work tree that holds the path.

    `old_text` gives what `new_texts` replace. It is a function, since it may read a file.
    `home` is what `~` stands for.
    """

    def __init__(
        self,
        command: str = "",
        directory: str = "",
        path: str = "",
        new_texts: Sequence[str] = (),
        old_text: Callable[[], str] = str,
        tree: str = "",
        home: str = "",
    ) -> None:
        self.command, self.directory, self.home = command, directory, home
        self.path, self.tree = path, tree or directory
        self.new_texts, self.old_text = new_texts, old_text
        self.ignores_case = False
        self._old: str | None = None

    def adds(self, text: str) -> bool:
        count = sum(new.count(text) for new in self.new_texts)
        if count and self._old is None:
            self._old = self.old_text()
        return count > (self._old or "").count(text)
