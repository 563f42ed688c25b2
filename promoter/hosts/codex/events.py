"""What Codex hands to a hook, and what it takes back. It drops an answer with an unknown key."""

from __future__ import annotations

from promoter.hosts.claude_code.events import HookEvent
from promoter.hosts.codex import live_transcript
from promoter.hosts.codex.limits import HOOK_CONTEXT_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class CodexEvent(HookEvent):
    """It has the shape of Claude Code's, but does not say whether a command failed."""

    def __init__(self, event: HookEvent) -> None:
        super().__init__(event._payload)
        self._failure: tuple[str, str] | None = None

    def starting_directory(self) -> str:
        """The event's own directory follows the commands around."""
        return live_transcript.starting_directory(self.transcript) or self.directory

    def failed_command(self) -> tuple[str, str]:
        if self._failure is None:
            item = live_transcript.finished_command(self.transcript, self.call_id)
            code = item.get("exit_code")
            output = item.get("aggregated_output") or self._payload.get("tool_response") or ""
            self._failure = (self.command(), f"Exit code {code}\n{output}") if code else ("", "")
        return self._failure


def added_context(event_name: str, text: str) -> dict[str, Any]:
    answer = {"hookEventName": event_name, "additionalContext": _fitted(text)}
    return {"hookSpecificOutput": answer} if text else {}


def denial(reason: str, for_the_user: str) -> dict[str, Any]:
    return {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": _fitted(reason),
        },
        "systemMessage": for_the_user,
    }


def _fitted(text: str) -> str:
    return text.encode(errors="replace")[:HOOK_CONTEXT_BYTES].decode(errors="ignore")
