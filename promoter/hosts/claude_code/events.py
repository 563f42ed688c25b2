"""What Claude Code hands to a hook, and what it takes back."""

from __future__ import annotations

import zlib

from promoter.hosts.claude_code.limits import HOOK_CONTEXT
from promoter.hosts.claude_code.names import SHELL_TOOLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_EVENT_NAMES = {"failure": "PostToolUseFailure", "start": "SessionStart"}
_INTERRUPTED = ("130", "143")
# By file stem, which is all that a hook is told. Autocomplete puts the shortest stem first.
COMMAND_NAMES = {"promote": "promote-memory"}
# The permission modes in which a hook's `ask` is put to a person.
_PROMPTING_MODES = ("default", "acceptEdits", "plan", "auto", "bypassPermissions")


class HookEvent:
    def __init__(self, payload: dict[str, Any]) -> None:
        self._payload = payload
        self.conversation = str(payload.get("session_id"))[:100]
        self.directory = str(payload.get("cwd") or "")
        self.is_new_conversation = payload.get("source", "startup") == "startup"
        self.is_repeated_stop = bool(payload.get("stop_hook_active"))
        self.shows_prompts = payload.get("permission_mode") in _PROMPTING_MODES
        self.turn = "".join(filter(str.isalnum, str(payload.get("prompt_id"))))[:8]
        self.tool = str(payload.get("tool_name") or "")
        self.tool_input = payload.get("tool_input") or {}
        self.call_id = str(payload.get("tool_use_id") or "")
        self.transcript = str(payload.get("transcript_path") or "")
        self.agent = str(payload.get("agent_id") or "")
        self.is_after_compaction = payload.get("source") == "compact"

    def digest(self) -> str:
        """The same for a call that is made again, though Claude describes it anew."""
        given = self.tool_input
        essence = given.get("command") or given.get("file_path") or given
        return f"{zlib.crc32(ascii(essence).encode()):08x}"

    def call_name(self) -> str:
        """The same in each event of one call."""
        return self.call_id or self.digest()

    def command(self) -> str:
        """Empty for any tool but the shell."""
        is_shell = self._payload.get("tool_name") in SHELL_TOOLS
        return str(self.tool_input.get("command", "")) if is_shell else ""

    def typed_command(self) -> tuple[str, str]:
        """The name of the slash command that was typed, and its arguments."""
        stem = str(self._payload.get("command_name") or "").rpartition(":")[2]
        return COMMAND_NAMES.get(stem, stem), str(self._payload.get("command_args") or "")

    def failed_command(self) -> tuple[str, str]:
        """The shell command and its error; both empty for any other failure."""
        payload = self._payload
        if payload.get("tool_name") not in SHELL_TOOLS or payload.get("is_interrupt"):
            return "", ""
        return str(payload["tool_input"].get("command", "")), str(payload.get("error", ""))


def output_in(error: str) -> str:
    """What a failed command printed; nothing if it was refused or interrupted."""
    status, _, output = error.partition("\n")
    has_failed = status.startswith("Exit code ") and status[10:13] not in _INTERRUPTED
    return output if has_failed else ""


def asking(event: HookEvent, question: str, command: str) -> dict[str, Any]:
    """If the user says yes, `command` runs in place of the call's own. The model is not told."""
    return {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "ask",
            "permissionDecisionReason": question,
            "updatedInput": {**event.tool_input, "command": command},
        }
    }


def rewritten(event: HookEvent, command: str) -> dict[str, Any]:
    """`command` runs in place of the call's own, after the usual check of permissions."""
    updated = {**event.tool_input, "command": command}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": updated}}


def objection(asks: bool, reason: str, for_the_user: str) -> dict[str, Any]:
    """The reason of a denial goes to the model, and that of a question to the user."""
    return {
        "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "ask" if asks else "deny",
            "permissionDecisionReason": reason[:HOOK_CONTEXT],
        },
        "systemMessage": for_the_user,
    }


def reply(hook: str, for_the_model: str = "", for_the_user: str = "") -> dict[str, Any]:
    output: dict[str, Any] = {}
    if for_the_model:
        output["hookSpecificOutput"] = {
            "hookEventName": _EVENT_NAMES[hook],
            "additionalContext": for_the_model[:HOOK_CONTEXT],
        }
    if for_the_user:
        output["systemMessage"] = for_the_user
    return output
