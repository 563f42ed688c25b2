"""Records as the host writes them into a conversation's transcript."""

from __future__ import annotations

import json


def bash_call(call_id: str, command: str, output: str, is_error: bool, **facts: str) -> str:
    return tool_call(call_id, "Bash", {"command": command}, output, is_error, **facts)


def tool_call(
    call_id: str,
    tool: str,
    given: dict[str, str],
    output: str = "",
    is_error: bool = False,
    /,
    **facts: str,
) -> str:
    """Two lines, the call and its result, each with the `facts`."""
    use = {"type": "tool_use", "id": call_id, "name": tool, "input": given}
    result = {
        "type": "tool_result",
        "tool_use_id": call_id,
        "content": output,
        "is_error": is_error,
    }
    records = ({**facts, "message": {"content": [block]}} for block in (use, result))
    return "".join(f"{json.dumps(record)}\n" for record in records)


def typed(text: str, **facts: object) -> str:
    """One line: a message that the person typed, with the `facts`."""
    record = {"type": "user", **facts, "message": {"role": "user", "content": text}}
    return f"{json.dumps(record)}\n"


def replied(text: str, **facts: object) -> str:
    """One line: a text of Claude's, with the `facts`."""
    message = {"role": "assistant", "content": [{"type": "text", "text": text}]}
    return f"{json.dumps({'type': 'assistant', **facts, 'message': message})}\n"
