"""Reads the input of Codex's tools as actions. A hook imports this."""

from __future__ import annotations

from promoter.hosts.action import Action
from promoter.hosts.claude_code import tool_calls

_ADD, _UPDATE, _DELETE = "*** Add File: ", "*** Update File: ", "*** Delete File: "
_MOVE = "*** Move to: "


class _FileChange:
    def __init__(self, header: str) -> None:
        self.is_whole = header.startswith(_ADD)
        self.paths = [header.partition(": ")[2].strip()]
        self.lines: list[str] = []

    def as_call(self, path: str) -> tuple[str, dict[str, str]]:
        """The call with which Claude Code would do the same."""
        if self.is_whole:
            return "Write", {"file_path": path, "content": self._without("-")}
        old, new = self._without("+"), self._without("-")
        return "Edit", {"file_path": path, "old_string": old, "new_string": new}

    def _without(self, sign: str) -> str:
        return "\n".join(line[1:] for line in self.lines if not line.startswith(sign))


def actions_of(tool: str, tool_input: object, directory: str, home: str) -> list[Action]:
    """A patch has an action for each file, and a file that moves has one for each name."""
    calls: list[tuple[str, object]] = [(tool, tool_input)]
    if tool == "apply_patch" and isinstance(tool_input, dict):
        changes = _changes(str(tool_input.get("command", "")))
        calls = [change.as_call(path) for change in changes for path in change.paths]
    return [one for call in calls for one in tool_calls.actions_of(*call, directory, True, home)]


def _changes(patch: str) -> list[_FileChange]:
    changes: list[_FileChange] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.lstrip().startswith((_ADD, _UPDATE, _DELETE)):
            changes.append(_FileChange(line.lstrip()))
        elif changes and line.startswith(_MOVE):
            changes[-1].paths.append(line[len(_MOVE) :].strip())
        elif changes and line[:1] in ("+", "-", " ", ""):
            changes[-1].lines.append(line)
    return changes
