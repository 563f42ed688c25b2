"""What our extension hands to a hook."""

from __future__ import annotations

from promoter.hosts.action import Action
from promoter.hosts.claude_code.events import HookEvent
from promoter.hosts.claude_code.tool_calls import actions_of

_TOOLS = {"bash": "Bash", "powershell": "PowerShell", "write": "Write", "edit": "MultiEdit"}


class PiEvent(HookEvent):
    def __init__(self, event: HookEvent) -> None:
        super().__init__(event._payload)

    def failed_command(self) -> tuple[str, str]:
        code, output = self._payload.get("exit_code"), self._payload.get("output", "")
        command = str(self.tool_input.get("command", ""))
        return (command, f"Exit code {code}\n{output}") if code else ("", "")

    def actions(self, home: str) -> list[Action]:
        """pi's tools are Claude Code's under other names."""
        given = self.tool_input
        edits = [
            {"old_string": edit.get("oldText"), "new_string": edit.get("newText")}
            for edit in given.get("edits") or [given]
        ]
        tool = _TOOLS.get(self.tool, "")
        renamed = {**given, "file_path": _as_pi_reads(given.get("path")), "edits": edits}
        return actions_of(tool, renamed, self.directory, True, home)


def _as_pi_reads(path: object) -> str:
    path = path.removeprefix("@") if isinstance(path, str) else ""
    if not path.startswith("file://"):
        return path
    from urllib.parse import unquote, urlsplit

    return unquote(urlsplit(path).path)
